import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import { nearestName } from "../json/nearest.js";
import { lastKey, parentPointer } from "../json/pointer.js";
import { mapValues } from "../json/value.js";
import {
  type Change,
  DIRECT,
  type Finding,
  type Run,
  SEVERITIES,
  type Severity,
  type Trace,
} from "../run/types.js";
import type { Language } from "../wording/types.js";
import { ruleText } from "../wording/wording.js";
import { joined, unique } from "./lists.js";

/** A finding in the report's language, with the trace of its first sample. */
export interface WordedFinding {
  finding: Finding;
  message: string;
  fix?: string;
  trace?: Trace;
  weight: number;
}

/** Findings that one fix would clear, reported once. */
export interface Cause {
  rule: string;
  severity: Severity;
  layer?: string;
  /** The reason that the contract gives for accepting them. */
  accepted?: string;
  headline: string;
  /** The clearest example first. */
  findings: [WordedFinding, ...WordedFinding[]];
  tools: string[];
}

export function wordFindings(run: Run, language: Language): WordedFinding[] {
  const stacks = new Map(run.tools.map((tool) => [tool.name, tool.stack]));
  const firstSamples = new Set(run.findings.map((finding) => finding.samples[0]));
  const examples = run.traces.filter((trace) => firstSamples.has(trace.sample));
  const bySample = groupBy(examples, (trace) => trace.sample);
  return run.findings.map((finding) => {
    const text = ruleText(finding.rule, language);
    const trace = bySample.get(finding.samples[0] ?? "")?.find(({ via }) => via === (finding.via ?? DIRECT));
    return {
      finding,
      message: text?.message(onOneLine(finding)) ?? finding.message ?? finding.rule,
      fix: text?.fix(onOneLine(finding), stacks.get(finding.tool ?? "") ?? {}) ?? finding.fix,
      trace,
      weight: weightOf(trace),
    };
  });
}

/** A line break in a name or value must not start a line of the report. Only a server's own message keeps its lines. */
function onOneLine(finding: Finding): Finding {
  const { tool, path, schemaPath, facts } = finding;
  return {
    ...finding,
    tool: tool && printable(tool),
    path: path && printable(path),
    schemaPath: schemaPath && printable(schemaPath),
    facts: facts && mapValues(facts, (fact, name) => (name === "detail" ? fact : printable(fact))),
  };
}

/** Worst first, and among equals the one with the clearest example. Accepted causes come last. */
export function causesOf(run: Run, language: Language): Cause[] {
  const groups = groupBy(wordFindings(run, language), ({ finding }) =>
    JSON.stringify([finding.rule, finding.severity, finding.layer, finding.variant, finding.accepted]),
  );
  const causes = [...groups.values()].map((findings): Cause => {
    findings.sort((a, b) => b.weight - a.weight);
    const [{ finding, message }] = findings;
    const { rule, severity, layer, accepted } = finding;
    const tools = unique(findings.map((worded) => worded.finding.tool));
    const headline = ruleText(rule, language)?.headline(onOneLine(finding), tools.length) ?? message;
    return { rule, severity, layer, accepted, headline, findings, tools };
  });
  const rank = (cause: Cause) =>
    cause.accepted === undefined ? SEVERITIES.indexOf(cause.severity) : SEVERITIES.length;
  return causes.sort((a, b) => rank(a) - rank(b) || b.findings[0].weight - a.findings[0].weight);
}

/** Where a cause shows, the example's own first: tools, or its one tool and then that tool's other fields. */
export function locationsOf({ tools, findings }: Cause): string[] {
  if (tools.length > 1) return tools;
  const [first, ...others] = unique(findings.map(({ finding }) => finding.path || undefined));
  return [joined([tools[0], first]), ...others].filter(Boolean);
}

/**
 * How plainly an example shows harm. A misspelled key whose default took its place makes a call do
 * something else than was asked, and a boolean makes it do the opposite. So does "false" read as true.
 */
function weightOf(trace: Trace | undefined): number {
  if (trace === undefined) return 0;
  if (trace.changes.some(({ before, after }) => before === '"false"' && after === "true")) return 8;
  if (trace.scenario !== "misspelled") return trace.effects?.length ? 3 : 1;
  const filled = defaultInItsPlace(trace);
  if (filled === undefined) return 2;
  // Models change a key's case style more often than its letters.
  const sameLetters = letters(filled.path) === letters(trace.path ?? "");
  return (filled.after === "true" || filled.after === "false" ? 6 : 4) + Number(sameLetters);
}

const letters = (path: string) => path.toLowerCase().replace(/[_-]/g, "");

/** The default that was filled in for the field that a misspelled key was meant to be. */
export function defaultInItsPlace({ scenario, path, changes }: Trace): Change | undefined {
  if (scenario !== "misspelled" || path === undefined) return undefined;
  const siblings = changes.filter(
    (change) => change.kind === "filled" && parentPointer(change.path) === parentPointer(path),
  );
  const meant = nearestName(
    lastKey(path),
    siblings.map((change) => lastKey(change.path)),
  );
  return siblings.find((change) => lastKey(change.path) === meant);
}
