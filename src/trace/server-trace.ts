import { getOwn, isObject } from "../json/value.js";
import { failureText } from "../mcp/messages.js";
import type { Reply } from "../mcp/types.js";
import { type Change, type Layer, type Mode, SERVER_LAYER, type Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import type { Reference } from "../schema/reference.js";
import type { CallEvent } from "../tap/events.js";
import { notice } from "../wording/wording.js";
import { changesBy } from "./start.js";

/** Masking cuts a detail shorter; a secret must still be whole then, or it would not be found. */
const LONGEST_RAW_DETAIL = 16_384;

export interface Observation {
  mode: Mode;
  reply: Reply;
  events: CallEvent[];
}

/** Fills in the server's part of a trace from its reply and the tap's events, and claims no more than they show. */
export function observe(
  trace: Trace,
  { mode, reply, events }: Observation,
  reference: Reference | undefined,
  layer: Layer,
): void {
  const entry = events.find((event) => event.type === "entry");
  const blocked = events.find((event) => event.type === "blocked");
  const steps = events.filter((event) => event.type === "step");
  const isStubReply =
    mode === "dry-run" && entry !== undefined && (reply.type === "result" || reply.type === "error");

  trace.sent = trace.made;
  trace.received = entry?.value;
  trace.steps = steps.map(({ stage, value, verdict }) => ({ layer: SERVER_LAYER, stage, value, verdict }));
  trace.reply = isStubReply || blocked ? undefined : replyKind(reply);
  trace.detail = isStubReply ? undefined : failureText(reply)?.slice(0, LONGEST_RAW_DETAIL);
  trace.evidence = "response";
  trace.changes = [];

  if (entry && entry.value !== trace.sent) {
    trace.changes = changesBy(SERVER_LAYER, sentValue(trace.sent), receivedValue(entry.value), reference);
    const causes = steps.find((step) => step.causes)?.causes;
    for (const change of trace.changes)
      change.cause = causes ? getOwn(causes, change.path) : ajvCause(change, layer);
  }

  const failed = trace.reply === "isError" || trace.reply === "rpc-error";
  const entryWouldShow = mode === "dry-run" || events.some((event) => event.type === "dispatched");
  if (reply.type === "closed") trace.outcome = "crashed";
  else if (reply.type === "timeout") trace.outcome = "timeout";
  else if (blocked)
    Object.assign(trace, {
      outcome: "skipped",
      evidence: undefined,
      detail: notice(`not-held:${blocked.notIntercepted}`).reason,
    });
  else if (entry) Object.assign(trace, { outcome: "handled", evidence: "handler" });
  else if (reply.type === "denied") trace.outcome = "refused";
  else if (failed && entryWouldShow) {
    const isRefusal = steps.some(({ stage, verdict }) => stage === "authorized" && verdict === "failed");
    Object.assign(trace, { outcome: isRefusal ? "refused" : "rejected", evidence: "handler" });
  } else if (trace.reply === "success" && !entryWouldShow) trace.outcome = "handled";
  else {
    trace.outcome = "error";
    trace.detail ??= notice(trace.reply === "success" ? "answered-before-handler" : "no-verdict").reason;
  }
}

/** Undefined where the server gave no verdict, as when it asks for more input. */
function replyKind(reply: Reply): Trace["reply"] {
  if (reply.type === "error") return "rpc-error";
  if (reply.type !== "result" || reply.result.resultType === "input_required") return undefined;
  return reply.result.isError === true ? "isError" : "success";
}

const AJV_OPTION_FOR: Partial<Record<Change["kind"], string>> = {
  filled: "useDefaults",
  converted: "coerceTypes",
  dropped: "removeAdditional",
};

function ajvCause({ kind }: Change, { options }: Layer): string | undefined {
  const option = AJV_OPTION_FOR[kind];
  return option && isObject(options) && options[option] ? option : undefined;
}
