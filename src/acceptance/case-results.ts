import type { ContractCase, Trace } from "../run/types.js";
import type { IndexedRun } from "./rows/indexed-run.js";
import { gapInRefusals } from "./rows/permission.js";
import { rejectedByReply } from "./rows/remote.js";

/** The contract's cases, each with its result. One passes only if all that it agrees was seen. */
export function casesWithResults(indexed: IndexedRun): ContractCase[] {
  const traces = new Map(
    indexed.direct.flatMap((trace) => (indexed.caseOf(trace) ? [[trace.sample, trace]] : [])),
  );
  const byReply = rejectedByReply(indexed);
  const isSeen = ({ expect, receive }: ContractCase, trace: Trace) => {
    if (expect === "refused") return gapInRefusals(indexed, [trace]) === undefined;
    const hasValue = receive === undefined || trace.received !== undefined;
    const hasOutcome = trace.outcome === expect || (expect === "rejected" && byReply.has(trace));
    return hasOutcome && hasValue && !indexed.hasUncheckedOut(trace);
  };
  const resultOf = (agreed: ContractCase): ContractCase["result"] => {
    const breaches = indexed.findingsAbout(agreed.sample).filter(({ rule }) => rule === "contract-broken");
    if (breaches.length > 0) return breaches.every(({ accepted }) => accepted) ? "accepted" : "failed";
    const trace = traces.get(agreed.sample);
    return trace && isSeen(agreed, trace) ? "passed" : "not-checked";
  };
  return indexed.contract.cases.map((agreed) => ({ ...agreed, result: resultOf(agreed) }));
}
