import { valueAt } from "../../json/pointer.js";
import { isObject } from "../../json/value.js";
import { DIRECT, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { BASE_SCENARIO } from "../../samples/types.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { Rule } from "../rule.js";
import { isRefusedName, refusalsInUse } from "../uses/changed-values.js";
import { isSentFormatValid, isSentValid, reachedServer } from "./seen.js";

export const validRejected: Rule<"valid-rejected"> = {
  id: "valid-rejected",
  severity: "warning",
  *check(subject) {
    const { traces, reference, corrected } = subject;
    if (reference === undefined) return;
    const base = traces.find(({ scenario, via }) => scenario === BASE_SCENARIO && via === DIRECT);
    const baseFailed = base !== undefined && base.outcome !== "handled";
    for (const trace of traces) {
      // A contract case has an expectation of its own, and a rejected base would fail every step from it.
      if (trace.outcome !== "rejected" || trace.origin === "case" || !reachedServer(trace)) continue;
      if (baseFailed && trace.origin === "generated" && trace !== base) continue;
      if (!isSentValid(trace, reference) || !isSentFormatValid(trace, reference)) continue;
      if (isRefusedName(trace, subject)) continue;
      const sent = sentValue(trace.sent);
      if (!isObject(sent) || !reference.isValid(corrected(sent)) || variesFormattedText(trace, reference))
        continue;
      const variant =
        trace.sent === undefined ? "no-arguments" : isUnknownKey(trace) ? "unknown-key" : undefined;
      yield { trace, path: trace.path, variant };
    }
    yield* refusalsInUse(subject);
  },
};

const isUnknownKey = ({ scenario }: Trace) => scenario === "unknown-key" || scenario === "misspelled";

/** Validators read formats differently, and some formats are unknown to us. An offset is plainly part of a date-time. */
function variesFormattedText({ path, sent, scenario }: Trace, reference: Reference): boolean {
  const value = sentValue(sent);
  if (path === undefined || scenario === "time-offset" || typeof valueAt(value, path) !== "string")
    return false;
  return fieldAt(reference.shapes, path, value).shapes.some((shape) => shape.format ?? shape.contentEncoding);
}
