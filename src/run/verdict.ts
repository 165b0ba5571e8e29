import { type Finding, type Run, SEVERITIES, type Severity } from "./types.js";

export type FailOn = Severity | "never";
export type Verdict = "passed" | "failed" | "incomplete";

export const EXIT_CODES = { passed: 0, failed: 1, badInput: 2, incomplete: 3 } as const;

export function fails(finding: Finding, failOn: FailOn): boolean {
  if (failOn === "never" || finding.accepted !== undefined) return false;
  return SEVERITIES.indexOf(finding.severity) <= SEVERITIES.indexOf(failOn);
}

export function verdictOf(run: Run, failOn: FailOn = "error"): Verdict {
  const rows = run.acceptance ?? [];
  const rowFailed = failOn !== "never" && rows.some((row) => row.status === "failed");
  if (rowFailed || run.findings.some((finding) => fails(finding, failOn))) return "failed";
  const calledServer = run.kind !== "lint" && run.layers.some((layer) => layer.kind === "server");
  const toolUnchecked = run.tools.some(
    (tool) => tool.inconclusive || (calledServer && tool.mode === "skipped"),
  );
  const rowUnchecked = rows.some((row) => row.status === "not-checked" && row.waived === undefined);
  return toolUnchecked || rowUnchecked ? "incomplete" : "passed";
}
