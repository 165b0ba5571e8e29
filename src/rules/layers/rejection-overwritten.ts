import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import type { Rule, Subject } from "../rule.js";
import { reachedServer } from "../trace/seen.js";
import { undoesOwnNull } from "./own-null.js";
import { comparedSamples, ownCorrections, passedOn, repairsIn } from "./verdicts.js";

export const rejectionOverwritten: Rule<"rejection-overwritten"> = {
  id: "rejection-overwritten",
  severity: "error",
  *check(subject) {
    for (const group of comparedSamples(subject)) {
      const rejected = group.find(
        (trace) => trace.outcome === "rejected" && ownCorrections(trace).length === 0,
      );
      if (rejected === undefined) continue;
      const rejecter = reachedServer(rejected) ? SERVER_LAYER : rejected.via;
      for (const trace of group.filter(({ outcome }) => outcome === "handled")) {
        for (const change of overwrites(trace, rejecter, subject)) {
          if (subject.isAgreed(trace, change) || undoesOwnNull(trace, change, subject.layers)) continue;
          const { path, layer, before, after, cause } = change;
          yield { trace, path, layer, facts: { other: rejecter, before, after, cause } };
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
  const passes = reachedServer(trace) || subject.reference?.isValid(final);
  return passes ? repairsIn(trace, subject).filter((change) => change.layer !== rejecter) : [];
}
