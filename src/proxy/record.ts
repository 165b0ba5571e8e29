import { basename } from "node:path";
import { messageOf } from "../common/errors.js";
import { TAP_FILE } from "../tap/events.js";
import { Tap } from "../tap/reader.js";
import { Feed } from "./feed.js";
import { type Ending, relay } from "./relay.js";
import { openUpstream, type ProxiedServer } from "./upstream.js";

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
  target: ProxiedServer,
  { out, tap: wantsTap, warn }: RecordOptions,
): Promise<Ending> {
  if (process.env[TAP_FILE] !== undefined) {
    // Our tap would replace the audit's, which intercepts handlers, and samples would look like real calls.
    warn("Nothing will be recorded: argproof itself started this recorder.");
    return relay(await openUpstream(target));
  }
  let tap: Tap | undefined;
  let feed: Feed | undefined;
  let ending: Ending | undefined;
  try {
    if (wantsTap && canBeTapped(target)) tap = new Tap();
  } catch (error) {
    warn(`What handlers receive won't be seen: ${messageOf(error).replace(/\.$/, "")}.`);
  }
  try {
    const server = await openUpstream(target, tap?.environment(process.env, "live"));
    // Only now is the first word known to be a program's name, and not a whole command line with its secrets.
    const program = "url" in target ? new URL(target.url).host : basename(target.command[0] ?? "");
    try {
      feed = new Feed({ path: out, program }, tap, warn);
    } catch (error) {
      warn(`Nothing will be recorded: ${messageOf(error)}.`);
      tap?.close();
      tap = undefined;
    }
    const relaying = relay(server);
    // Added after the relay's own listeners, so that each piece is on its way before it is looked at.
    process.stdin.on("data", (chunk: Buffer) => feed?.add("host", chunk));
    server.output.on("data", (chunk: Buffer) => feed?.add("server", chunk));
    ending = await relaying;
    return ending;
  } finally {
    await feed?.close(ending?.hasCrashed ? { type: "closed", detail: "" } : { type: "timeout" });
    tap?.close();
  }
}

function canBeTapped(target: ProxiedServer): boolean {
  return (
    "command" in target && !PERMISSION_FLAG.test([process.env.NODE_OPTIONS, ...target.command].join(" "))
  );
}
