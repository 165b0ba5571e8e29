// Runs first in a server under Node's permission model, and closes what that model leaves open.
import fs from "node:fs";
import inspector from "node:inspector";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { attempt } from "../common/attempt.js";
import { OWN_OPTION_COUNT } from "./escapes.js";

type Method = (...args: unknown[]) => unknown;

/** Options that grant more, that may bring in such options, or with which Node itself writes files or listens. */
const WIDENING_OPTION =
  /(?<![^\s"])--(no-)?(allow|permission|inspect|watch|localstorage|tls-keylog|redirect-warnings|trace-event|report|heapsnapshot|log|perf|[a-z-]*(prof\b|sqlite|config-file))[\w-]*/;
const SCOPES = ["net", "child", "worker", "addon", "ffi", "wasi"];
const READS = ["open", "readFile", "readdir", "opendir", "openAsBlob", "copyFile", "cp"];

/** The self-test can't see a grant that comes from the server's own command line or environment. */
function checkGrants(): void {
  const theirs = [...process.execArgv.slice(Number(process.env[OWN_OPTION_COUNT])), process.env.NODE_OPTIONS];
  const options = theirs.join(" ").replaceAll("_", "-").replaceAll("--no-experimental-sqlite", "");
  const extra = WIDENING_OPTION.exec(options)?.[0] ?? SCOPES.find((scope) => process.permission.has(scope));
  if (extra === undefined) return;
  fs.writeSync(
    2,
    `argproof: with ${extra}, Node's permission model would not confine the server. Leave it out.\n`,
  );
  process.exit(1);
}

function refuse(owner: object, name: string, isAllowed: (...args: unknown[]) => boolean = () => false): void {
  const original = Reflect.get(owner, name) as Method | undefined;
  if (original === undefined) return;
  const apply = (target: Method, self: unknown, args: unknown[]) => {
    if (isAllowed(...args)) return Reflect.apply(target, self, args);
    throw Object.assign(new Error(`argproof's sandbox refuses this call of ${name}`), {
      code: "ERR_ACCESS_DENIED",
    });
  };
  Reflect.set(owner, name, new Proxy(original, { apply }));
}

/** The model checks a path as it is written, so a link could lead anywhere. */
function staysInView(path: unknown): boolean {
  const real = attempt(() => fs.realpathSync.native(path as string));
  return real === undefined || process.permission.has("fs.read", real);
}

checkGrants();
// `process.kill` calls `_kill`.
refuse(process, "_kill", (pid) => pid === process.pid);
refuse(process, "_debugProcess");
refuse(os, "setPriority");
refuse(inspector, "open");
for (const name of READS) {
  refuse(fs, name, staysInView);
  refuse(fs, `${name}Sync`, staysInView);
  refuse(fs.promises, name, staysInView);
}
// As under bubblewrap, what is not shown doesn't exist. The model would throw.
const { existsSync } = fs;
fs.existsSync = (path) => attempt(() => existsSync(path)) ?? false;
syncBuiltinESMExports();
