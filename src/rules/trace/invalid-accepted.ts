import { isWithin } from "../../json/pointer.js";
import { SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import type { Reference } from "../../schema/reference.js";
import type { HitOf, Rule } from "../rule.js";
import { issueHits } from "./accepted.js";
import { undoRenames } from "./renames.js";
import { isSentFormatValid, isSentValid, reachedServer } from "./seen.js";

type Hit = HitOf<"invalid-accepted">;

export const invalidAccepted: Rule<"invalid-accepted"> = {
  id: "invalid-accepted",
  severity: "error",
  *check(subject) {
    const { traces, reference } = undoRenames(subject).subject;
    if (reference === undefined) return;
    for (const trace of traces) {
      if (trace.outcome !== "handled" || !reachedServer(trace)) continue;
      if (trace.carried) yield* wentOut(trace, reference);
      if (trace.received === undefined) continue;
      if (!isSentValid(trace, reference))
        yield* stillWrong(trace, reference, false).map((hit) => downgradeIfCutShort(trace, hit));
      else if (!isSentFormatValid(trace, reference)) {
        for (const hit of stillWrong(trace, reference, true))
          yield { ...hit, severity: "note", variant: "format" };
      }
    }
  },
};

/** The faults of what was sent that are in an outward action. */
function* wentOut(trace: Trace, reference: Reference): Iterable<Hit> {
  const sent = sentValue(trace.sent);
  const issues = reference.issues(sent);
  for (const { path, as } of trace.carried ?? []) {
    const own = issues.filter((issue) => isWithin(issue.path, path) || isWithin(path, issue.path));
    for (const hit of issueHits(trace, sent, own)) {
      yield { ...hit, facts: { ...hit.facts, shownBy: "action", as: as || undefined } };
    }
  }
}

/** The sandbox cuts a call short at its first refused action, so a later check by hand can't be ruled out. */
function downgradeIfCutShort({ evidence, reply }: Trace, hit: Hit): Hit {
  const isCutShort = evidence === "validator" && (reply === "isError" || reply === "rpc-error");
  return isCutShort ? { ...hit, severity: "warning", variant: "validator" } : hit;
}

/** The faults of what was sent that are in what arrived, untouched. */
function stillWrong(trace: Trace, reference: Reference, formats: boolean): Hit[] {
  const [sent, received] = [sentValue(trace.sent), receivedValue(trace.received as string)];
  if (formats ? reference.isFormatValid(received) : reference.isValid(received)) return [];
  const remaining = new Set(reference.issues(received, { formats }).map(({ path }) => path));
  const changed = trace.changes.filter(({ layer }) => layer === SERVER_LAYER);
  const issues = reference
    .issues(sent, { formats })
    .filter(({ path }) => remaining.has(path) && !changed.some((change) => isWithin(path, change.path)));
  return issueHits(trace, sent, issues);
}
