import type { RunKind } from "../audit/audit.js";
import type { ReportFlags, SourceFlags } from "./options.js";

/** What audit, lint, compare, replay and demo all do. */
export async function runAndReport(
  kind: RunKind,
  server: string[],
  flags: SourceFlags & ReportFlags,
): Promise<void> {
  const [{ runAudit }, { auditOptions }] = await Promise.all([
    import("../audit/audit.js"),
    import("./source.js"),
  ]);
  const loadReports = () => Promise.all([import("./output.js"), import("../report/render.js")]);
  if (flags.out) (await import("./output.js")).checkOutputs(flags);
  // The reports load while the server boots.
  const afterStart = new Promise((resolve) => setTimeout(resolve, 5));
  const [run, [{ emit }, { renderPlan, renderReplay }]] = await Promise.all([
    runAudit(kind, auditOptions(server, flags)),
    afterStart.then(loadReports),
  ]);
  await emit(run, flags, flags.plan ? renderPlan : flags.sample === undefined ? undefined : renderReplay);
  if (flags.plan) process.exitCode = 0;
}
