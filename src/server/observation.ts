import type { ListedTool } from "../mcp/server-spec.js";
import type { Reply } from "../mcp/types.js";
import type { Caveat } from "../run/caveats.js";
import type { Effect, Mode, Notice } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import type { CallEvent } from "../tap/events.js";

const LOG_FILE = /[/.]log'?$/;

/** What was seen of one call. It never changes. A sample that is sent again has several. */
export interface Observation {
  readonly sample: Sample;
  readonly mode: Mode | "skipped";
  /** The tap stopped the call before its handler, if it got that far. */
  readonly intercepted: boolean;
  readonly reply: Reply | { type: "unsent"; notice?: Notice };
  readonly events: readonly CallEvent[];
}

/** The tools that one process listed when it started, and after its calls. */
export interface Relisting {
  readonly before: ListedTool[];
  readonly after: ListedTool[];
}

/** All that was seen of a server while some samples were sent. */
export interface Seen {
  readonly observations: Observation[];
  readonly relistings: Relisting[];
  readonly caveats: Caveat[];
}

export function allSeen(parts: Partial<Seen>[]): Seen {
  return {
    observations: parts.flatMap((part) => part.observations ?? []),
    relistings: parts.flatMap((part) => part.relistings ?? []),
    caveats: parts.flatMap((part) => part.caveats ?? []),
  };
}

export type Failure = Extract<Reply, { type: "closed" | "timeout" }>;

export function isFailure(reply: Observation["reply"]): reply is Failure {
  return reply.type === "closed" || reply.type === "timeout";
}

/** The tap answers an intercepted call with an error, so a success means that something else has answered. */
export function isAnsweredPastTap({ intercepted, reply, events }: Observation): boolean {
  const isSuccess = reply.type === "result" && reply.result.isError !== true;
  return intercepted && isSuccess && !events.some(({ type }) => type === "entry");
}

export function unsent(sample: Sample, mode: Observation["mode"], notice?: Notice): Observation {
  return { sample, mode, intercepted: false, reply: { type: "unsent", notice }, events: [] };
}

export function actionsIn({ events, sample }: Pick<Observation, "events" | "sample">): Effect[] {
  return actionsAmong(events, sample.text);
}

/** What a call with these arguments did to the outside, less its lines of log. */
export function actionsAmong(events: readonly CallEvent[], sentText?: string): Effect[] {
  return events
    .filter((event) => event.type === "effect")
    .map(({ effect }) => effect)
    .filter((effect) => !isLogLine(effect, sentText));
}

/** An append to a file that is named like a log, or that gets the raw arguments whole. */
function isLogLine({ kind, target, body }: Effect, sentText = "{}"): boolean {
  if (kind !== "file" || !target.startsWith("append ")) return false;
  return LOG_FILE.test(target) || (body?.includes(sentText) ?? false);
}

/** From its first request or command on, what a handler does depends on a made-up answer. */
export function wasAnsweredByStandIn({ events }: Pick<Observation, "events">): boolean {
  return actionsAmong(events).some(({ kind }) => kind === "http" || kind === "process");
}
