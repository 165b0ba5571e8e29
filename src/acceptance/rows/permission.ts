// Row 5: business and permission checks.
import { isWellFormed } from "../../contract/permission.js";
import { ACTION_VARIANTS } from "../../rules/contract/case-hits.js";
import type { Trace } from "../../run/types.js";
import {
  failed,
  type IndexedRun,
  notChecked,
  passed,
  type RowResult,
  showsOnlyRequests,
} from "./indexed-run.js";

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
  const inMode = (mode: string) => cases.filter((trace) => indexed.modeOf(trace) === mode).length;
  return (
    gapInRefusals(indexed, cases) ??
    passed("permission-refused", cases.concat(cases.flatMap((trace) => controlOf(indexed, trace) ?? [])), {
      refused: String(cases.length),
      unwatched: String(inMode("live")),
      requestsOnly: String(showsOnlyRequests(indexed.run) ? inMode("sandbox") : 0),
    })
  );
}

/** Why these cases, which must be refused and break nothing, can't be passed. */
export function gapInRefusals(indexed: IndexedRun, cases: Trace[]): RowResult | undefined {
  const malformed = cases.filter((trace) => trace.outcome === "rejected" || !isWellFormed(trace));
  if (malformed.length > 0) return notChecked("permission-malformed", malformed);

  const madeUp = cases.filter((trace) => indexed.permissionOf(trace).seen === "made-up");
  if (madeUp.length > 0) return notChecked("permission-made-up", madeUp);
  const unshown = cases.filter((trace) => indexed.permissionOf(trace).seen !== "refused");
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

function controlOf(indexed: IndexedRun, trace: Trace): Trace | undefined {
  const permission = indexed.permissionOf(trace);
  return permission.seen === "refused" ? permission.control : undefined;
}
