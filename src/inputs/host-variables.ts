import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { readText } from "../files/read.js";
import { getOwn } from "../json/value.js";
import { isSecretName } from "../privacy/credentials.js";

/** How a host writes variables. Claude, Cursor and VS Code share `braces`; Codex and Zed have none. */
export type VariableSyntax = "braces" | "gemini" | "opencode" | "none";

export interface VariableScope {
  syntax: VariableSyntax;
  /** The folder that the host would have open. */
  workspace: string;
  /** The folder of the config itself. */
  folder: string;
  /** The `default` of each of VS Code's `inputs`. */
  inputDefaults: Map<string, string>;
}

type Fail = (problem: string) => never;

const NAME_WITH_DEFAULT = /^(env:)?([A-Za-z_][\w()]*)(?::-(.*))?$/s;

/** Fills in one entry's variables as its host would. */
export class Variables {
  /** Values to mask: answers to the host's prompts, files' contents, and variables whose names suggest a secret. */
  readonly secrets: string[] = [];
  /** Variables that are not set, where the host carries on without them. */
  readonly unset = new Set<string>();

  constructor(private readonly scope: VariableScope) {}

  /** `key` is the setting that the text belongs to, such as "args" or "env.TOKEN". */
  expand(text: string, key: string, fail: Fail): string {
    switch (this.scope.syntax) {
      case "braces":
        return text.replace(/\$\{([^{}]*)\}/g, (_, inside) => this.#inBraces(inside, fail));
      case "gemini":
        return text.replace(
          /\$([A-Za-z_]\w*)|\$\{(\w+)(?::-([^{}]*))?\}/g,
          (whole, bare, braced, fallback) => {
            const name = bare ?? braced;
            return this.read(name) ?? fallback ?? this.#without(name, key.startsWith("env.") ? "" : whole);
          },
        );
      case "opencode":
        return text.replace(/\{(env|file):([^{}]+)\}/g, (_, kind, name) =>
          kind === "env" ? (this.read(name) ?? this.#without(name, "")) : this.#file(name),
        );
      case "none":
        return text;
    }
  }

  read(name: string, { isSecret = isSecretName(name) } = {}): string | undefined {
    const value = getOwn(process.env, name);
    if (value && isSecret) this.secrets.push(value);
    return value;
  }

  #inBraces(inside: string, fail: Fail): string {
    const { workspace } = this.scope;
    const predefined = {
      workspaceFolder: workspace,
      workspaceRoot: workspace,
      workspaceFolderBasename: basename(workspace),
      userHome: homedir(),
      pathSeparator: sep,
      "/": sep,
    };
    if (inside.startsWith("input:")) return this.#input(inside.slice("input:".length), fail);
    return getOwn(predefined, inside) ?? this.#environment(inside, fail);
  }

  #environment(inside: string, fail: Fail): string {
    const [, hasPrefix, name, fallback] = NAME_WITH_DEFAULT.exec(inside) ?? [];
    if (name === undefined)
      return fail(`only the host can fill in \${${inside}}. Write its value in its place.`);
    const set = this.read(name) ?? (name === "CLAUDE_PROJECT_DIR" ? this.scope.workspace : undefined);
    const value = (set || fallback) ?? set;
    // VS Code and Cursor, which write "env:", carry on. Claude Code does not.
    return (
      value ?? (hasPrefix ? this.#without(name, "") : fail(`the environment variable ${name} is not set.`))
    );
  }

  #input(id: string, fail: Fail): string {
    const name = `ARGPROOF_INPUT_${id.toUpperCase().replace(/\W/g, "_")}`;
    return (
      this.read(name, { isSecret: true }) ??
      this.scope.inputDefaults.get(id) ??
      fail(`the host would prompt for "${id}". Give its value in the variable ${name}.`)
    );
  }

  #file(path: string): string {
    const content = readText(resolve(this.scope.folder, expandHome(path)), 1).trim();
    this.secrets.push(content);
    return content;
  }

  #without(name: string, replacement: string): string {
    this.unset.add(name);
    return replacement;
  }
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}
