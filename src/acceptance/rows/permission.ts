// Row 5: business and permission checks.

import { groupBy } from "../../common/group.js";
import { controlFor, isWellFormed, permissionOf } from "../../contract/permission.js";
import type { Trace } from "../../run/types.js";
import { failed, type IndexedRun, notChecked, passed, type RowResult } from "./indexed-run.js";

export function permission(indexed: IndexedRun): RowResult {
  const expecting = (expect: string) =>
    indexed.direct.filter((trace) => indexed.caseOf(trace)?.expect === expect);
  const shown = (trace: Trace) => permissionOf(trace, indexed.toolOf(trace));
  const isBroken = (trace: Trace) => indexed.breachesOf(trace).length > 0;

  const refusals = expecting("refused");
  const allowed = refusals.filter((trace) => shown(trace) === "allowed" && isBroken(trace));
  if (allowed.length > 0) return failed("permission-allowed", allowed);
  const overreaching = expecting("handled").filter((trace) => trace.outcome === "refused" && isBroken(trace));
  if (overreaching.length > 0) return failed("permission-overreach", overreaching);
  if (refusals.length === 0) return notChecked("permission-no-cases");

  const malformed = refusals.filter((trace) => trace.outcome === "rejected" || !isWellFormed(trace));
  if (malformed.length > 0) return notChecked("permission-malformed", malformed);
  const unshown = refusals.filter((trace) => shown(trace) !== "refused");
  if (unshown[0]) {
    const { mode, name } = indexed.toolOf(unshown[0]);
    return notChecked(mode === "live" ? "permission-unseen" : "permission-needs-live", unshown, {
      tool: name,
    });
  }

  const byTool = groupBy(indexed.direct, (trace) => trace.tool);
  const controls = refusals.map((trace) =>
    controlFor(trace, byTool.get(trace.tool) ?? [], indexed.toolOf(trace)),
  );
  const uncontrolled = refusals.filter((_, index) => controls[index] === undefined);
  if (uncontrolled.length > 0) return notChecked("permission-no-control", uncontrolled);
  return passed("permission-refused", refusals.concat(controls as Trace[]), {
    refused: String(refusals.length),
  });
}
