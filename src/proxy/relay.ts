import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { InputError, messageOf } from "../common/errors.js";

export type Side = "host" | "server";

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** It failed, and not on a signal that the host sent. */
  hasCrashed: boolean;
}

export interface Listener {
  onStart(): void;
  /** Gets each piece once it is on its way. */
  onChunk(side: Side, chunk: Buffer): void;
}

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"] as const;
const LINGER_MS = 100;

/** Starts the server, and relays stdin and stdout until it ends. */
export async function proxy(
  [program = "", ...args]: string[],
  env: NodeJS.ProcessEnv,
  { onStart, onChunk }: Listener,
): Promise<Ending> {
  const server = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] }) as ChildProcessByStdio<
    Writable,
    Readable,
    null
  >;
  const forward = (signal: NodeJS.Signals) => server.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    await once(server, "spawn").catch((error) => {
      const cause = error.code === "ENOENT" ? `there is no command "${program}"` : messageOf(error);
      throw new InputError(`The server could not be started: ${cause}.`);
    });
    onStart();
    // Where one side stops reading, the other finds its pipe broken, as it would without us.
    process.stdin.pipe(server.stdin).on("error", () => process.stdin.destroy());
    server.stdout.pipe(process.stdout).on("error", () => server.stdout.destroy());
    process.stdin.on("data", (chunk: Buffer) => onChunk("host", chunk)).on("error", () => server.stdin.end());
    server.stdout.on("data", (chunk: Buffer) => onChunk("server", chunk));

    const [code, signal] = await once(server, "exit");
    return { code, signal, hasCrashed: code !== 0 && !server.killed };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
    if (server.pid !== undefined) await passOnLastOutput(server.stdout);
  }
}

/** The server's children can keep the pipe open for ever, so wait only while the host is still reading. */
async function passOnLastOutput(output: Readable): Promise<void> {
  const closed = new Promise((resolve) => output.once("close", resolve));
  for (let wasPaused = true; wasPaused && !output.closed; ) {
    wasPaused = output.isPaused();
    const note = () => {
      wasPaused = true;
    };
    output.once("pause", note);
    await Promise.race([closed, sleep(LINGER_MS)]);
    output.off("pause", note);
  }
  await new Promise((resolve) => process.stdout.write("", resolve));
}
