import { appendPointer, lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { isObject } from "../../json/value.js";
import { DIRECT, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { wordsOf } from "../../samples/guesses.js";
import { kebab } from "../../samples/names.js";
import { BASE_SCENARIO } from "../../samples/types.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { Shape } from "../../schema/shapes.js";
import { leavesOf } from "../../trace/effects/call-effects.js";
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
      if (base && isOptionalFieldDemanded(trace, base, reference))
        yield { trace, path: trace.path, variant: "optional" };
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

const STATES_NEED = /require|either|must|unless|needed|필수|필요/i;

/** A handler's error may have any cause. This one names the omitted field, and goes away when that is sent. */
function isOptionalFieldDemanded(trace: Trace, base: Trace, reference: Reference): boolean {
  const { scenario, valid, via, reply, effects, path = "", detail = "" } = trace;
  if (scenario !== "missing" || !valid || via !== DIRECT || effects || trace.outcome === "rejected")
    return false;
  if (
    reply === undefined ||
    reply === "success" ||
    (base.reply !== "success" && !base.effects) ||
    detail === base.detail
  )
    return false;
  const sent = sentValue(base.sent);
  const { shapes, parents } = fieldAt(reference.shapes, path, sent);
  const words = wordsOf(detail);
  const hyphenated = `-${kebab(detail)}-`;
  // "id or a user name is required" demands neither `id` nor `userName`.
  const hasAlternative = parents
    .flatMap(({ properties = {} }) => Object.keys(properties))
    .filter((key) => valueAt(sent, appendPointer(parentPointer(path), key)) === undefined)
    .some((key) => words.includes(key) || hyphenated.includes(`-${kebab(key)}-`));
  // Beside the error "date2 is required for diff", the description "Second date for diff" says when.
  const choices = leavesOf(sent).filter((value) => words.includes(value as string));
  const saysWhen = ({ description = "" }: Shape) =>
    STATES_NEED.test(description) || wordsOf(description).some((word) => choices.includes(word));
  return words.includes(lastKey(path)) && !hasAlternative && !shapes.some(saysWhen);
}

const isUnknownKey = ({ scenario }: Trace) => scenario === "unknown-key" || scenario === "misspelled";

/** Validators read formats differently, and some formats are unknown to us. An offset is plainly part of a date-time. */
function variesFormattedText({ path, sent, scenario }: Trace, reference: Reference): boolean {
  const value = sentValue(sent);
  if (path === undefined || scenario === "time-offset" || typeof valueAt(value, path) !== "string")
    return false;
  return fieldAt(reference.shapes, path, value).shapes.some((shape) => shape.format ?? shape.contentEncoding);
}
