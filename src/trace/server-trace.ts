import { valueAt } from "../json/pointer.js";
import { getOwn, isNumeric, isObject } from "../json/value.js";
import { failureText } from "../mcp/messages.js";
import type { Reply } from "../mcp/types.js";
import { type Change, DIRECT, type Layer, SERVER_LAYER, type Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import type { Reference } from "../schema/reference.js";
import { actionsIn, isFailure, type Observation, wasAnsweredByStandIn } from "../server/observation.js";
import { notice } from "../wording/notice.js";
import { changesBy } from "./changes.js";
import { emptyTrace } from "./empty-trace.js";

/** Masking cuts a detail shorter; a secret must still be whole then, or it would not be found. */
const LONGEST_RAW_DETAIL = 16_384;

/** What one call's reply and the tap's events show, and no more. */
export function serverTrace(observation: Observation, reference: Reference | undefined, layer: Layer): Trace {
  const { sample, intercepted, reply, events } = observation;
  const trace = emptyTrace(sample, DIRECT, "skipped");
  if (reply.type === "unsent") return { ...trace, notice: reply.notice };
  const blocked = events.find((event) => event.type === "blocked");
  if (blocked) return { ...trace, notice: notice(`not-held:${blocked.notIntercepted}`) };

  // A tracing wrapper around the library's callback looks like a handler, but the library's steps follow it.
  const afterSteps = events.slice(events.findLastIndex((event) => event.type === "step") + 1);
  const entry = afterSteps.find((event) => event.type === "entry");
  const steps = events.filter((event) => event.type === "step");
  trace.sent = sample.text;
  trace.received = entry?.value;
  trace.steps = steps.map(({ stage, value, verdict }) => ({ layer: SERVER_LAYER, stage, value, verdict }));
  const isTapsReply = intercepted && entry && (reply.type === "result" || reply.type === "error");
  if (!isTapsReply) Object.assign(trace, replyFacts(reply));
  if (entry && entry.value !== sample.text) {
    trace.changes = changesBy(SERVER_LAYER, sentValue(sample.text), receivedValue(entry.value), reference);
    const causes = steps.find((step) => step.causes)?.causes;
    for (const change of trace.changes)
      change.cause = causes ? getOwn(causes, change.path) : ajvCause(change, layer);
  }
  return Object.assign(trace, outcomeOf(observation, trace));
}

/** Adds what the handler went on to do in the sandbox. Whatever that was, the outcome at its entry stands. */
export function withHandlerRun(atEntry: Trace, ran: Observation): Trace {
  const { reply } = ran;
  if (reply.type === "unsent")
    return {
      ...atEntry,
      notice: reply.notice?.code === "sandbox-limit" ? reply.notice : notice("not-followed:unsent"),
    };
  const effects = actionsIn(ran);
  return Object.assign({ ...atEntry }, replyFacts(reply), {
    effects: effects.length > 0 ? effects : undefined,
    notice: isFailure(reply) ? notice(`not-followed:${reply.type}`) : undefined,
  });
}

function replyFacts(reply: Reply): Pick<Trace, "reply" | "errorCode" | "detail"> {
  return {
    reply: replyKind(reply),
    errorCode: reply.type === "error" ? reply.code : undefined,
    // An error may quote half of an emoji, and some readers of JSON refuse a file that has one.
    detail: failureText(reply)?.slice(0, LONGEST_RAW_DETAIL).toWellFormed(),
  };
}

function outcomeOf(
  { intercepted, reply, events }: Observation,
  trace: Trace,
): Pick<Trace, "outcome" | "evidence" | "notice"> {
  if (isFailure(reply) && wasAnsweredByStandIn({ events }))
    return { outcome: "error", evidence: "response", notice: notice(`not-followed:${reply.type}`) };
  if (reply.type === "closed") return { outcome: "crashed", evidence: "response" };
  if (reply.type === "timeout") {
    const mayWait =
      !intercepted && trace.valid && isNumeric(valueAt(sentValue(trace.sent), trace.path ?? ""));
    return {
      outcome: "timeout",
      evidence: "response",
      notice: mayWait ? notice("not-followed:timeout") : undefined,
    };
  }
  if (trace.received !== undefined) return { outcome: "handled", evidence: "handler" };
  if (reply.type === "denied") return { outcome: "refused", evidence: "response" };

  const entryWouldShow = intercepted || events.some(({ type }) => type === "dispatched" || type === "entry");
  if (trace.reply === "success") {
    if (!entryWouldShow) return { outcome: "handled", evidence: "response" };
    return {
      outcome: "error",
      evidence: "response",
      notice: notice(intercepted ? "handler-ran" : "answered-before-handler"),
    };
  }
  if (trace.reply !== undefined && entryWouldShow) {
    const isRefusal = trace.steps.some(
      ({ stage, verdict }) => stage === "authorized" && verdict === "failed",
    );
    return { outcome: isRefusal ? "refused" : "rejected", evidence: "handler" };
  }
  const asksForInput = reply.type === "result" && trace.reply === undefined;
  return { outcome: "error", evidence: "response", notice: asksForInput ? notice("no-verdict") : undefined };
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
