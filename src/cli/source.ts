import type { AuditOptions } from "../audit/options.js";
import { InputError } from "../run/errors.js";
import type { SourceFlags } from "./options.js";
import { progressLine, tell } from "./stderr.js";

/** The API's options for what was typed. */
export function auditOptions(command: string[], { header, env, ...flags }: SourceFlags): AuditOptions {
  return {
    ...flags,
    command: command.length > 0 ? command : undefined,
    headers: header && Object.fromEntries(header.map(parseHeader)),
    allowEnv: env,
    onMessage: tell,
    onProgress: progressLine(),
  };
}

function parseHeader(header: string): [string, string] {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([^\r\n]*)$/.exec(header) ?? [];
  // The text may hold a secret, so the message doesn't repeat it.
  if (name === undefined || value === undefined)
    throw new InputError('--header takes "Name: value", on one line.');
  return [name, value.trimEnd()];
}
