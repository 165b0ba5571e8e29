// What `record` and `guard` share: being the host's stdio server, in front of the real one.
import type { Readable, Transform, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** It failed, and not on a signal that the host sent. */
  hasCrashed: boolean;
}

/** The real server, as lines in and out: a process, or a URL made to look like one. */
export interface Upstream {
  input: Writable;
  output: Readable;
  stop(signal: NodeJS.Signals): void;
  ended: Promise<Ending>;
}

export interface Filters {
  toServer: Transform;
  toHost: Transform;
}

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"] as const;
const LINGER_MS = 100;

/** Joins stdin and stdout to the server, through `filters` if there are any, until the server ends. */
export async function relay(server: Upstream, filters?: Filters): Promise<Ending> {
  for (const signal of FORWARDED) process.on(signal, server.stop);
  const requests = filters ? process.stdin.pipe(filters.toServer) : process.stdin;
  const replies = filters ? server.output.pipe(filters.toHost) : server.output;
  // Where one side stops reading, the other finds its pipe broken, as it would without us.
  requests.pipe(server.input).on("error", () => process.stdin.destroy());
  replies.pipe(process.stdout).on("error", () => server.output.destroy());
  process.stdin.on("error", () => (filters?.toServer ?? server.input).end());
  try {
    return await server.ended;
  } finally {
    for (const signal of FORWARDED) process.off(signal, server.stop);
    await passOnLastOutput(replies);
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
