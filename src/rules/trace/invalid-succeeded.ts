import { isWithin, valueAt } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { withValueAt } from "../../trace/effects/siblings.js";
import type { Rule } from "../rule.js";
import { issueHits } from "./accepted.js";
import { isSentValid } from "./seen.js";

export const invalidSucceeded: Rule<"invalid-succeeded"> = {
  id: "invalid-succeeded",
  severity: "warning",
  *check({ traces, reference, corrected }) {
    if (reference === undefined) return;
    for (const trace of traces) {
      if (trace.reply !== "success" || !showsOnlyReply(trace) || isSentValid(trace, reference)) continue;
      const sent = sentValue(trace.sent);
      if (reference.isValid(corrected(sent))) continue;
      for (const hit of issueHits(trace, sent, reference.issues(sent))) {
        if (trace.repliedLike === undefined) yield hit;
        else
          yield {
            ...hit,
            variant: "taken",
            severity: hasPlainReading(sent, hit.path ?? "", reference) ? "warning" : "error",
          };
      }
    }
  },
};

/** Whether a correction that keeps the meaning would make it valid, as for "10", null or an unknown key. */
function hasPlainReading(sent: Json, path: string, reference: Reference): boolean {
  const value = valueAt(sent, path);
  const field = fieldAt(reference.shapes, path, sent);
  if (value === undefined) return defaultOf(field.shapes) !== undefined;
  const readings =
    typeof value === "string"
      ? [tryParseExact(value) ?? value, value.toLowerCase(), value.toUpperCase()]
      : typeof value === "object"
        ? []
        : [String(value)];
  const mayBeOmitted = value === null || value === "" || field.shapes.length === 0;
  return [...readings, [value], mayBeOmitted ? undefined : value].some(
    (reading) =>
      !reference.issues(withValueAt(sent, path, reading)).some((issue) => isWithin(issue.path, path)),
  );
}

/** Writes that tell nothing of the bad value add nothing to the reply. After a refused action, success means little. */
function showsOnlyReply({ evidence, effects = [], carried, changes }: Trace): boolean {
  if (evidence !== "effect") return evidence === "response";
  return carried === undefined && changes.length === 0 && effects.every(({ kind }) => kind === "file");
}
