import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { InputError, messageOf } from "../common/errors.js";
import type { Headers } from "../mcp/http-headers.js";
import type { Upstream } from "./relay.js";

export type ProxiedServer = { command: string[] } | { url: string; headers?: Headers | undefined };

/** Throws an `InputError` if the command can't be started, or the URL is not one. */
export async function openUpstream(target: ProxiedServer, env = process.env): Promise<Upstream> {
  if ("command" in target) return startCommand(target.command, env);
  const { connectRemote } = await import("./remote.js");
  return connectRemote(target.url, target.headers);
}

async function startCommand([program = "", ...args]: string[], env: NodeJS.ProcessEnv): Promise<Upstream> {
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn").catch((error) => {
    const cause = error.code === "ENOENT" ? `there is no command "${program}"` : messageOf(error);
    throw new InputError(`The server could not be started: ${cause}.`);
  });
  const { stdin, stdout } = child as ChildProcessByStdio<Writable, Readable, null>;
  return {
    input: stdin,
    output: stdout,
    stop: (signal) => child.kill(signal),
    ended: once(child, "exit").then(([code, signal]) => ({
      code,
      signal,
      hasCrashed: code !== 0 && !child.killed,
    })),
  };
}
