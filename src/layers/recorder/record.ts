import { basename } from "node:path";
import { messageOf } from "../../run/errors.js";
import { Tap } from "../../tap/reader.js";
import { Feed } from "./feed.js";
import { type Ending, proxy } from "./proxy.js";

export interface RecordOptions {
  out: string;
  /** Whether to watch handler entry from inside the server. */
  tap: boolean;
  warn(problem: string): void;
}

/** Node's permission model would refuse to load the tap, and the server would not start. */
const PERMISSION_FLAG = /(?:^|\s)--(?:experimental-)?permission\b/;

/** Runs the server behind a proxy. Whatever goes wrong with recording, the server is served. */
export async function record(
  command: string[],
  { out, tap: wantsTap, warn }: RecordOptions,
): Promise<Ending> {
  let tap: Tap | undefined;
  let feed: Feed | undefined;
  try {
    if (wantsTap && !PERMISSION_FLAG.test([process.env.NODE_OPTIONS, ...command].join(" "))) tap = new Tap();
  } catch (error) {
    warn(`What handlers receive won't be seen: ${messageOf(error)}.`);
  }
  try {
    feed = new Feed({ path: out, program: basename(command[0] ?? "") }, tap, warn);
  } catch (error) {
    warn(`Nothing will be recorded: ${messageOf(error)}.`);
  }
  try {
    const env = (feed && tap?.environment(process.env, "observe")) ?? process.env;
    return await proxy(command, env, (side, chunk) => feed?.add(side, chunk));
  } finally {
    await feed?.close();
    tap?.close();
  }
}
