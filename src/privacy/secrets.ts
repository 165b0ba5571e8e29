// The secrets in what a server is given: its command line, URL, environment and headers.
import { unescape as percentDecoded } from "node:querystring";
import { isSecretName, type Replace, replaceCredentials } from "./credentials.js";

export const MASK = "***";
export const MASKED_JSON = JSON.stringify(MASK);

/** The shortest line of a secret that is a secret by itself. */
const SHORTEST_LINE = 20;

interface ServerSettings {
  command?: string[];
  url?: string;
  env?: Record<string, string | undefined>;
  headers?: Record<string, string>;
}

export function secretsOf({ command = [], url = "", env, headers = {} }: ServerSettings): string[] {
  const found = Object.values(headers);
  const collect = (secret: string) => {
    found.push(secret);
    return MASK;
  };
  for (const [name, value = ""] of Object.entries({ ...(command.length > 0 && process.env), ...env })) {
    if (isSecretName(name)) collect(value);
    replaceCredentials(value, collect);
  }
  replaceInCommand(command, collect);
  for (const text of [...command, url]) replaceCredentials(text, collect);
  return found.flatMap((secret) => [secret, ...partsOf(secret)]);
}

/** A server may show a secret without its scheme, decoded from its URL, or a line at a time. */
function partsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE);
  return [secret.replace(/^(bearer|basic|token)\s+/i, ""), percentDecoded(secret), ...lines];
}

export function maskedUrl(url: string): string {
  return replaceCredentials(url, () => MASK);
}

export function maskedCommand(command: string[]): string[] {
  return replaceInCommand(command, () => MASK);
}

/** `--token X`, `--token=X`, `TOKEN=X` and `--header "Name: X"`, and the secrets inside other words. */
function replaceInCommand(command: string[], replace: Replace): string[] {
  return command.map((word, index) => {
    const flag = command[index - 1] ?? "";
    if (/^--?[\w-]+$/.test(flag) && isSecretName(flag) && !word.startsWith("-")) return replace(word);
    if (/^(--header|-H)$/.test(flag)) return word.replace(/(?<=^[\w-]+:\s*)\S.*/s, replace);
    const [, name = "", value = ""] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    return isSecretName(name) ? `${name}=${replace(value)}` : replaceCredentials(word, replace);
  });
}
