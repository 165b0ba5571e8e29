// The secrets in what a server is given: its command line, URL, environment and headers.
import { unescape as percentDecoded } from "node:querystring";
import { replaceCredentials, replaceInCommand, replaceInUrl } from "./credentials.js";
import { type Environment, readEnvFiles, secretsInEnvironment } from "./environment.js";

export const MASK = "***";
export const MASKED_JSON = JSON.stringify(MASK);

/** The shortest line of a secret that is a secret by itself. */
const SHORTEST_LINE = 20;

interface ServerSettings {
  command?: string[];
  url?: string;
  cwd?: string;
  env?: Environment;
  headers?: Record<string, string>;
}

export function secretsOf({ command = [], url = "", cwd, env, headers = {} }: ServerSettings): string[] {
  const found = Object.values(headers);
  const collect = (secret: string) => {
    found.push(secret);
    return MASK;
  };
  replaceInCommand(command, collect);
  for (const word of command) replaceCredentials(word, collect);
  replaceInUrl(url, collect);
  const local = command.length > 0 ? [process.env, ...readEnvFiles(command, cwd)] : [];
  return found
    .concat([...local, env ?? {}].flatMap(secretsInEnvironment))
    .flatMap((secret) => [secret, ...partsOf(secret)]);
}

/** A server may show a secret without its scheme, decoded from its URL, or a line at a time. */
function partsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE);
  return [secret.replace(/^(bearer|basic|token)\s+/i, ""), percentDecoded(secret), ...lines];
}

export function maskedUrl(url: string): string {
  return replaceInUrl(url, () => MASK);
}

export function maskedCommand(command: string[]): string[] {
  return replaceInCommand(command, () => MASK);
}
