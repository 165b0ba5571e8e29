import { basename } from "node:path";
import { messageOf } from "../common/errors.js";
import { TAP_FILE } from "../tap/events.js";
import { Tap } from "../tap/reader.js";
import { Feed } from "./feed.js";
import { type Ending, proxy } from "./relay.js";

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
  if (process.env[TAP_FILE] !== undefined) {
    // Our tap would replace the audit's, which intercepts handlers, and samples would look like real calls.
    warn("Nothing will be recorded: argproof itself started this recorder.");
    return proxy(command, process.env, { onStart() {}, onChunk() {} });
  }
  let tap: Tap | undefined;
  let feed: Feed | undefined;
  let ending: Ending | undefined;
  try {
    if (wantsTap && !PERMISSION_FLAG.test([process.env.NODE_OPTIONS, ...command].join(" "))) tap = new Tap();
  } catch (error) {
    warn(`What handlers receive won't be seen: ${messageOf(error)}.`);
  }
  // Until the command starts, its first word could be a whole command line, secrets included.
  function onStart(): void {
    try {
      feed = new Feed({ path: out, program: basename(command[0] ?? "") }, tap, warn);
    } catch (error) {
      warn(`Nothing will be recorded: ${messageOf(error)}.`);
      tap?.close();
      tap = undefined;
    }
  }
  try {
    const env = tap?.environment(process.env, "live") ?? process.env;
    ending = await proxy(command, env, { onStart, onChunk: (side, chunk) => feed?.add(side, chunk) });
    return ending;
  } finally {
    await feed?.close(ending?.hasCrashed ? { type: "closed", detail: "" } : { type: "timeout" });
    tap?.close();
  }
}
