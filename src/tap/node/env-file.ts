// Node takes NODE_OPTIONS from an `--env-file` only where the environment has none, and the tap is loaded through it.
import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { attempt } from "../../common/attempt.js";

const ONLY_THE_TAP = /^--require "(?:[^"\\]|\\.)*"$/;
const ENV_FILE_FLAG = /^--env-file(?:-if-exists)?(?:=(.*))?$/s;

/** Options can't be applied to a running Node, so this runs the same command again with both, and never returns. */
export function applyEnvFileOptions(): void {
  const { env, execArgv, execPath, argv } = process;
  if (!ONLY_THE_TAP.test(env.NODE_OPTIONS ?? "")) return;
  const files = execArgv.flatMap((word, index) => {
    const flag = ENV_FILE_FLAG.exec(word);
    return flag ? (flag[1] ?? execArgv[index + 1] ?? []) : [];
  });
  const settings = files
    .filter((file) => existsSync(file))
    .map((file) => parseEnv(readFileSync(file, "utf8")));
  const displaced = Object.assign({}, ...settings).NODE_OPTIONS?.trim();
  // A forked process would lose the channel to its parent.
  if (!displaced || process.channel) return;

  const args = [...execArgv, ...argv.slice(1)];
  const withBoth = { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} ${displaced}` };
  // Since Node 22.15 a process can replace itself, and so keep getting the signals that are meant for the server.
  attempt(() => Reflect.get(process, "execve")(execPath, [execPath, ...args], withBoth));
  const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
  const { error, signal, status } = spawnSync(execPath, args, { env: withBoth, stdio: "inherit" });
  if (error) return;
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}
