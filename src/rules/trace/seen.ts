// What a trace shows, and of which layer.
import { tryParseExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { type Change, DIRECT, SERVER_LAYER, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import type { Reference } from "../../schema/reference.js";

/** Otherwise it ended at a host or a lone validator. */
export function reachedServer({ via, evidence, sent, outcome }: Trace): boolean {
  if (outcome === "skipped" || evidence === "wire") return false;
  return via === DIRECT || evidence !== "validator" || sent !== undefined;
}

/** The reference verdict on what the server was sent, which a host may have changed. */
export function isSentValid(trace: Trace, reference: Reference): boolean {
  return trace.sent === trace.made ? trace.valid === true : reference.isValid(sentValue(trace.sent));
}

export function isSentFormatValid(trace: Trace, reference: Reference): boolean {
  return trace.sent === trace.made
    ? trace.formatValid !== false
    : reference.isFormatValid(sentValue(trace.sent));
}

/** The arguments as the layer that made this change got them. */
export function valueBefore(trace: Trace, { layer }: Change): Json {
  const text = layer === SERVER_LAYER ? trace.sent : trace.made;
  const value = tryParseExact(text ?? "{}");
  return value === undefined ? (text as string) : value;
}
