import { type Finding, type Run, SEVERITIES, type Severity, type Tool } from "./types.js";

export type FailOn = Severity | "never";
export type Verdict = "passed" | "failed" | "incomplete";

export const EXIT_CODES = { passed: 0, failed: 1, badInput: 2, incomplete: 3 } as const;

export function fails(finding: Finding, failOn: FailOn): boolean {
  if (failOn === "never" || finding.accepted !== undefined || finding.suppressed) return false;
  return SEVERITIES.indexOf(finding.severity) <= SEVERITIES.indexOf(failOn);
}

export function callsServer(run: Run): boolean {
  return run.kind !== "lint" && run.layers.some((layer) => layer.kind === "server");
}

export function uncheckedTools(run: Run): Tool[] {
  const calls = callsServer(run);
  return run.tools.filter((tool) => tool.inconclusive || (calls && tool.mode === "skipped"));
}

export function verdictOf(run: Run, failOn: FailOn = "error"): Verdict {
  const rows = run.acceptance ?? [];
  const rowFailed = failOn !== "never" && rows.some((row) => row.status === "failed");
  if (rowFailed || run.findings.some((finding) => fails(finding, failOn))) return "failed";
  const rowUnchecked = rows.some((row) => row.status === "not-checked" && row.waived === undefined);
  const toolsMissed = run.notices?.some(({ code }) => code === "tools-added");
  return uncheckedTools(run).length > 0 || toolsMissed || rowUnchecked ? "incomplete" : "passed";
}
