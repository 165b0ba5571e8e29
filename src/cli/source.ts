import { InputError } from "../common/errors.js";
import type { AuditOptions } from "../inputs/options.js";
import type { SourceFlags } from "./options.js";
import { progressLine, tell } from "./stderr.js";

/** The API's options for what was typed. */
export function auditOptions(command: string[], { header, env, ...flags }: SourceFlags): AuditOptions {
  checkLateFlags(command, flags);
  if (env?.some((name) => name.includes("="))) {
    throw new InputError(
      "--env takes the name of a variable that a contract may expand. To set one, run: NAME=value argproof …",
    );
  }
  return {
    ...flags,
    command: command.length > 0 ? command : undefined,
    headers: header && parseHeaders(header),
    allowEnv: env,
    onMessage: tell,
    onProgress: progressLine(),
  };
}

const OWN_FLAG =
  /^--(plan|dry-run|out|format|lang|fail-on|samples|tool|skip-tool|suppress-all|prune-suppressions|through|contract|update-baseline|live(-generated)?)(=|$)/;

/** All that follows `--` is the server's, so a flag there that was meant to prevent calls would prevent none. */
function checkLateFlags(command: string[], { live, liveGenerated }: SourceFlags): void {
  const late = command.flatMap((word) => OWN_FLAG.exec(word)?.[1] ?? []);
  const isLive = Boolean(live ?? liveGenerated);
  const restraint = isLive && late.find((flag) => ["plan", "tool", "skip-tool", "samples"].includes(flag));
  if (restraint) {
    throw new InputError(
      `--${restraint} comes after --, so it would go to the server while real handlers run. Put it before --. If it is the server's own, start the server from a script.`,
    );
  }
  for (const flag of new Set(late)) tell(`argproof: --${flag} comes after --, so it goes to the server.`);
}

export function parseHeaders(lines: string[]): Record<string, string> {
  const headers = [...new Set(lines)].map(parseHeader);
  const names = headers.map(([name]) => name.toLowerCase());
  const twice = headers.find(([name], index) => names.indexOf(name.toLowerCase()) < index);
  if (twice)
    throw new InputError(
      `--header gives ${twice[0]} twice. Put its values on one line, with a comma between.`,
    );
  return Object.fromEntries(headers);
}

function parseHeader(header: string): [string, string] {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([^\r\n]*)$/.exec(header) ?? [];
  // The text may contain a secret, so the message doesn't repeat it.
  if (name === undefined || value === undefined)
    throw new InputError('--header takes "Name: value", on one line.');
  return [name, value.trimEnd()];
}
