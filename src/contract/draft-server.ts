// The server as a contract names it: with a variable wherever a secret stood.
import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { shellLine } from "../common/shell.js";
import type { ServerSpec } from "../mcp/server-spec.js";
import { isSecretName } from "../privacy/credentials.js";
import { Masker } from "../privacy/masker.js";
import { MASK, maskedCommand, maskedUrl } from "../privacy/secrets.js";
import { literal, OWN_PREFIX } from "./variables.js";
import { scalar } from "./yaml.js";

interface DraftedServer {
  lines: string[];
  /** The variables that must be set before the contract is used. */
  variables: string[];
}

export function serverLines(spec: ServerSpec, secrets: string[], folder: string): DraftedServer {
  const masker = new Masker(secrets);
  const variables: string[] = [];
  const variable = (hint: string) => {
    const stem = OWN_PREFIX + hint.toUpperCase().replace(/\W/g, "_").replace(OWN_PREFIX, "");
    variables.push(variables.includes(stem) ? `${stem}_${variables.length + 1}` : stem);
    return `\${${variables.at(-1)}}`;
  };
  const hide = (text: string, masked: string, hint: string) => {
    const hidden = masker.text(masked);
    return hidden === text ? literal(text) : literal(hidden).replaceAll(MASK, () => variable(hint));
  };
  const section = (
    name: string,
    entries: Record<string, string> = {},
    mask: (value: string, key: string) => string,
  ) => {
    const lines = Object.entries(entries).map(
      ([key, value]) => `  ${scalar(key)}: ${scalar(hide(value, mask(value, key), key))}`,
    );
    return lines.length > 0 ? [`${name}:`, ...lines] : [];
  };

  const typed = spec.command?.map((word) => fromFolder(word, resolve(spec.cwd ?? ""), folder));
  const words =
    typed && maskedCommand(typed).map((word, index) => hide(typed[index] as string, word, "SECRET"));
  const lines = [
    ...(words
      ? [
          `command: ${shellLine(words) === words.join(" ") ? scalar(words.join(" ")) : `[${words.map(scalar).join(", ")}]`}`,
        ]
      : []),
    ...(spec.url ? [`url: ${scalar(hide(spec.url, maskedUrl(spec.url), "SECRET"))}`] : []),
    ...section("env", spec.env, (value, key) =>
      isSecretName(key) || masker.text(value) !== value ? MASK : value,
    ),
    ...section("headers", spec.headers, () => MASK),
  ];
  return { lines, variables };
}

/** A contract's server runs in the contract's folder, so a path typed elsewhere is written from there. */
function fromFolder(word: string, cwd: string, folder: string): string {
  const isPath = cwd !== folder && /[./]/.test(word) && !isAbsolute(word) && existsSync(resolve(cwd, word));
  return isPath
    ? relative(folder, resolve(cwd, word))
        .replaceAll(sep, "/")
        .replace(/^(?!\.\.?\/)/, "./")
    : word;
}
