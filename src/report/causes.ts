import { DIRECT, type Finding, type Run, SEVERITIES, type Severity, type Trace } from "../run/types.js";
import type { Language } from "../wording/types.js";
import { ruleText } from "../wording/wording.js";
import { groupBy, joined, unique } from "./lists.js";

/** A finding in the report's language, with the trace of its first sample. */
export interface Told {
  finding: Finding;
  message: string;
  fix?: string;
  trace?: Trace;
}

/** Findings that one mend would clear, told once. */
export interface Cause {
  rule: string;
  severity: Severity;
  layer?: string;
  /** The reason that the contract gives for accepting them. */
  accepted?: string;
  headline: string;
  /** The most telling first. */
  findings: [Told, ...Told[]];
  tools: string[];
}

export function tellFindings(run: Run, language: Language): Told[] {
  const stacks = new Map(run.tools.map((tool) => [tool.name, tool.stack]));
  const firstSamples = new Set(run.findings.map((finding) => finding.samples[0]));
  const examples = run.traces.filter((trace) => firstSamples.has(trace.sample));
  const bySample = groupBy(examples, (trace) => trace.sample);
  return run.findings.map((finding) => {
    const text = ruleText(finding.rule, language);
    const traces = bySample.get(finding.samples[0] ?? "");
    return {
      finding,
      message: text?.message(finding) ?? finding.message ?? finding.rule,
      fix: text?.fix(finding, stacks.get(finding.tool ?? "") ?? {}) ?? finding.fix,
      trace: traces?.find((trace) => trace.via === (finding.via ?? DIRECT)),
    };
  });
}

/** Worst first, and among equals the one with the most telling example. Accepted causes come last. */
export function causesOf(run: Run, language: Language): Cause[] {
  const groups = groupBy(tellFindings(run, language), ({ finding }) =>
    JSON.stringify([finding.rule, finding.severity, finding.layer, finding.variant, finding.accepted]),
  );
  const causes = [...groups.values()].map((findings): Cause => {
    findings.sort((a, b) => weight(b) - weight(a));
    const [{ finding, message }] = findings;
    const { rule, severity, layer, accepted } = finding;
    const tools = unique(findings.map((told) => told.finding.tool));
    const headline = ruleText(rule, language)?.headline(finding, tools.length) ?? message;
    return { rule, severity, layer, accepted, headline, findings, tools };
  });
  const rank = (cause: Cause) =>
    cause.accepted === undefined ? SEVERITIES.indexOf(cause.severity) : SEVERITIES.length;
  return causes.sort((a, b) => rank(a) - rank(b) || weight(b.findings[0]) - weight(a.findings[0]));
}

/** Where a cause shows, the example's place first: tools, or the fields of its one tool. */
export function placesOf({ tools, findings }: Cause): string[] {
  if (tools.length > 1) return tools;
  return unique(findings.map(({ finding }) => joined([finding.tool, finding.path]) || undefined));
}

/**
 * How plainly an example shows harm. A misspelled key whose default took its place makes a call do
 * something else than was asked, and a boolean makes it do the opposite.
 */
function weight({ trace }: Told): number {
  if (trace === undefined) return 0;
  if (trace.scenario !== "misspelled") return trace.effects?.length ? 3 : 1;
  const filled = trace.changes.find((change) => change.kind === "filled" && change.path === trace.path);
  if (filled === undefined) return 2;
  return filled.after === "true" || filled.after === "false" ? 5 : 4;
}
