// Row 5: business and permission checks.
import { isWellFormed } from "../../contract/permission.js";
import { ACTION_VARIANTS } from "../../rules/contract/case-hits.js";
import type { ContractCase, Trace } from "../../run/types.js";
import { failed, type IndexedRun, notChecked, passed, type RowResult } from "./indexed-run.js";

const FAILURES = [
  ["permission-allowed", ["case-verdict", "case-authorized"]],
  ["permission-wrote", ["case-wrote"]],
  ["permission-program-error", ["case-program-error"]],
  ["permission-other-refusal", ["case-refusal"]],
  ["actions-differ", ACTION_VARIANTS],
] as const;

export function permission(indexed: IndexedRun): RowResult {
  const expecting = (expect: string) =>
    indexed.direct.filter((trace) => indexed.caseOf(trace)?.expect === expect);
  const cases = expecting("refused");
  for (const [code, variants] of FAILURES) {
    const broken = cases.filter((trace) => trace.outcome !== "rejected" && indexed.breaks(trace, variants));
    if (broken.length > 0) return failed(code, broken);
  }
  const overreaching = expecting("handled").filter(
    (trace) => trace.outcome === "refused" && indexed.breaks(trace, ["case-verdict"]),
  );
  if (overreaching.length > 0) return failed("permission-overreach", overreaching);
  if (cases.length === 0) return notChecked("permission-no-cases");
  return (
    gapInRefusals(indexed, cases) ??
    passed("permission-refused", cases.concat(cases.flatMap((trace) => controlOf(indexed, trace) ?? [])), {
      refused: String(cases.length),
      unwatched: String(cases.filter((trace) => indexed.modeOf(trace) === "live").length),
    })
  );
}

/** Why these cases, which must be refused and break nothing, can't be passed. */
export function gapInRefusals(indexed: IndexedRun, cases: Trace[]): RowResult | undefined {
  const malformed = cases.filter((trace) => trace.outcome === "rejected" || !isWellFormed(trace));
  if (malformed.length > 0) return notChecked("permission-malformed", malformed);

  const madeUp = cases.filter((trace) => shown(indexed, trace).seen === "made-up");
  if (madeUp.length > 0) return notChecked("permission-made-up", madeUp);
  const unshown = cases.filter((trace) => shown(indexed, trace).seen !== "refused");
  if (unshown[0]) {
    const hasRun = ["live", "sandbox"].includes(indexed.modeOf(unshown[0]));
    return notChecked(hasRun ? "permission-unseen" : "permission-needs-live", unshown, {
      tool: unshown[0].tool,
    });
  }
  const uncontrolled = cases.filter((trace) => controlOf(indexed, trace) === undefined);
  if (uncontrolled.length > 0) return notChecked("permission-no-control", uncontrolled);
  const unwatched = cases.filter((trace) => indexed.hasUncheckedOut(trace));
  return unwatched.length > 0 ? notChecked("actions-unseen", unwatched) : undefined;
}

const shown = (indexed: IndexedRun, trace: Trace) =>
  indexed.permissionsOf(trace).of(trace, indexed.caseOf(trace) as ContractCase);

function controlOf(indexed: IndexedRun, trace: Trace): Trace | undefined {
  const permission = shown(indexed, trace);
  return permission.seen === "refused" ? permission.control : undefined;
}
