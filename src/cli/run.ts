import type { RunKind } from "../inputs/options.js";
import type { ReportFlags, SourceFlags } from "./options.js";
import { auditOptions } from "./source.js";

/** What audit, lint, compare, replay and demo all do. */
export async function runAndReport(
  kind: RunKind,
  server: string[],
  flags: SourceFlags & ReportFlags,
): Promise<void> {
  if (flags.out) (await import("./output.js")).checkOutputs(flags, server);
  const options = auditOptions(server, flags);
  const entries =
    flags.config === undefined
      ? undefined
      : (await import("./fleet.js")).selectEntries(kind, flags.config, options);
  if (entries && entries.names.length > 1 && kind !== "compare" && flags.sample === undefined) {
    const { auditFleet } = await import("../fleet/audit-fleet.js");
    const { emitFleet } = await import("./fleet.js");
    return emitFleet(await auditFleet(kind, entries.names, { ...options, ...entries }), flags);
  }
  const { runAudit } = await import("../audit/audit.js");
  const run = await runAudit(kind, { ...options, ...entries });
  const { emit } = await import("./output.js");
  const { renderPlan, renderReplay } = await import("../report/render.js");
  await emit(run, flags, flags.plan ? renderPlan : flags.sample === undefined ? undefined : renderReplay);
  if (flags.plan) process.exitCode = 0;
}
