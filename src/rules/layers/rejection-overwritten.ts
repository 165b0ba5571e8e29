import { tryParseExact } from "../../json/text.js";
import { getOwn } from "../../json/value.js";
import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { fieldAt } from "../../schema/fields.js";
import { allowsTypeOf } from "../../schema/shapes.js";
import type { Rule, Subject } from "../rule.js";
import { shownShapes } from "./schema-changes.js";
import { comparedSamples, endedBeforeServer, mendsIn, ownCorrections, passedOn } from "./verdicts.js";

export const rejectionOverwritten: Rule = {
  id: "rejection-overwritten",
  severity: "error",
  *check(subject) {
    for (const group of comparedSamples(subject)) {
      const rejected = group.find(
        (trace) => trace.outcome === "rejected" && ownCorrections(trace).length === 0,
      );
      if (rejected === undefined) continue;
      const rejecter = endedBeforeServer(rejected) ? rejected.via : SERVER_LAYER;
      for (const trace of group.filter(({ outcome }) => outcome === "handled")) {
        for (const change of overwrites(trace, rejecter, subject)) {
          if (subject.isAgreed(trace, change) || undoesOwnNull(trace, change, subject)) continue;
          const { path, layer, before, after, cause } = change;
          const known = Object.entries({ rejecter, before, after, cause }).filter(
            ([, fact]) => fact !== undefined,
          );
          yield { trace, path, layer, facts: Object.fromEntries(known) as Record<string, string> };
        }
      }
    }
  },
};

/** The changes that made the sample pass. */
function overwrites(trace: Trace, rejecter: string, subject: Subject): Change[] {
  // A valid sample broke a rule that the schema doesn't show, which only the server may have.
  if (trace.valid !== false) return rejecter === SERVER_LAYER ? ownCorrections(trace) : [];
  const final = trace.received === undefined ? passedOn(trace) : receivedValue(trace.received);
  const passes = !endedBeforeServer(trace) || subject.reference?.isValid(final);
  return passes ? mendsIn(trace, subject).filter((change) => change.layer !== rejecter) : [];
}

/** A strict host asks the model for null in place of an omitted field. That null was no mistake. */
function undoesOwnNull(trace: Trace, change: Change, { layers, tool }: Subject): boolean {
  if (change.kind !== "dropped" || change.before !== "null") return false;
  const shown = getOwn(layers.find(({ id }) => id === change.layer)?.shownSchemas, tool.name);
  const shapes = shown === undefined ? undefined : shownShapes(shown);
  const field = shapes && fieldAt(shapes, change.path, tryParseExact(trace.made ?? "{}"));
  return field?.shapes.some((shape) => allowsTypeOf(shape, null)) ?? false;
}
