// Which of a server's environment variables are secret. A name alone doesn't tell: WEATHER_APPID is a key too.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { attempt } from "../common/attempt.js";
import { isFile } from "../files/read.js";
import { isSecretName, replaceCredentials, replaceInUrl } from "./credentials.js";
import { hasRandomPart } from "./random-text.js";

export type Environment = Record<string, string | undefined>;

/** The system, a launcher or argproof sets these. */
const NOT_THE_USERS = /^(npm_|ARGPROOF_(TAP|FAMILY)|(NODE_OPTIONS|PYTHONPATH|USER|USERNAME|LOGNAME)$)/;
/** Base64 may begin with a slash too, and is told by its other signs. */
const PATH = /^(~|\.{0,2}|[A-Za-z]:)[\\/](?![A-Za-z\d/+]{19,}=|[A-Za-z\d]{20}|.*\+)/;
/** A number, a short value, or words such as "production", "us-east-1" and "read,write". */
const SETTING = /^(.{0,7}|[\w.:,/-]+)$/s;

const ENV_FILE = /^(\.env(\.(?!example|sample|template)[\w.-]+)?|\.dev\.vars)$/;
const MAX_ENV_FILE_BYTES = 1 << 20;

/**
 * A value that was set for this server is secret unless it is plainly a setting. One that came from
 * the user's shell is secret only if it looks like a key, since most of those are the system's.
 */
export function secretsInEnvironment(env: Environment): string[] {
  const found: string[] = [];
  const collect = (secret: string) => {
    found.push(secret);
    return secret;
  };
  for (const [name, value = ""] of Object.entries(env)) {
    replaceCredentials(value, collect);
    if (isSecretName(name)) collect(value);
    else if (/^[a-z][\w+.:-]*:\/\//i.test(value)) replaceInUrl(value, collect);
    else if (NOT_THE_USERS.test(name) || PATH.test(value)) continue;
    else if (
      process.env[name] === value ? /^\S+$/.test(value) && hasRandomPart(value, 10) : !isSetting(value)
    )
      collect(value);
  }
  return found;
}

const isSetting = (value: string) => SETTING.test(value) && !hasRandomPart(value);

/**
 * The `.env` files in the server's folder and beside its program, and any that its command names. A
 * server may read them with no tap to see it, or into settings of its own.
 */
export function readEnvFiles(command: string[], cwd = ""): Environment[] {
  const named = command.map((word) => resolve(cwd, word.replace(/^--[\w-]+=/, "")));
  const folders = new Set([resolve(cwd), ...named.filter(isFile).map((path) => dirname(path))]);
  const isNamed = (path: string, index: number) =>
    path.endsWith(".env") || /--env-file[\w-]*(=\S*| \S+)$/.test(command.slice(0, index + 1).join(" "));
  const nearby = [...folders].flatMap((folder) =>
    (attempt(() => readdirSync(folder)) ?? []).flatMap((name) =>
      ENV_FILE.test(name) ? join(folder, name) : [],
    ),
  );
  // A password manager may serve the file through a pipe, whose reading would block.
  const files = [...new Set([...nearby, ...named.filter(isNamed)])].filter(isFile);
  // What argproof can't read, the server can't read either.
  return files.flatMap((path) => attempt(() => readSmallEnvFile(path)) ?? []);
}

function readSmallEnvFile(path: string): Environment[] {
  if (statSync(path).size > MAX_ENV_FILE_BYTES) return [];
  return [parseEnv(new TextDecoder().decode(readFileSync(path))) as Environment];
}
