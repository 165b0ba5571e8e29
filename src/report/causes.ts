import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import { haveSameLetters, nearestName } from "../json/nearest.js";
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

/** All but the suppressed ones, which reports only count. */
export function wordFindings(run: Run, language: Language): WordedFinding[] {
  const stacks = new Map(run.tools.map((tool) => [tool.name, tool.stack]));
  const firstSamples = new Set(run.findings.map((finding) => finding.samples[0]));
  const examples = run.traces.filter((trace) => firstSamples.has(trace.sample));
  const bySample = groupBy(examples, (trace) => trace.sample);
  return run.findings
    .filter(({ suppressed }) => !suppressed)
    .map((finding) => {
      const text = ruleText(finding.rule, language);
      const trace = bySample
        .get(finding.samples[0] ?? "")
        ?.find(({ via }) => via === (finding.via ?? DIRECT));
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

/** In a list of results, a tool's dropped keys are one entry, since one fix clears them all. */
export function withKeysFolded(findings: WordedFinding[]): WordedFinding[] {
  const groups = groupBy(findings, ({ finding }) => {
    const { rule, tool, severity, layer, accepted } = finding;
    return rule === "key-dropped" ? JSON.stringify([tool, severity, layer, accepted]) : finding;
  });
  return [...groups.values()].map((group) => group.reduce((a, b) => (b.weight > a.weight ? b : a)));
}

/** The switches that keep a call harmless. */
const SAFEGUARD = /dry.?run|preview|simulat|read.?only|(?:validate|check).?only|confirm/i;

/** How plainly an example shows harm. "false" read as true comes first, then a lost safeguard or other switch. */
function weightOf(trace: Trace | undefined): number {
  if (trace === undefined) return 0;
  const { scenario, path = "", changes } = trace;
  if (changes.some(({ before, after }) => before === '"false"' && after === "true")) return 20;
  if (scenario !== "misspelled") return trace.effects?.length ? 3 : 1;
  const filled = defaultInItsPlace(trace);
  const dropped = changes.find((change) => change.path === path);
  const isSwitch = /^(?:true|false)$/.test(dropped?.before ?? filled?.after ?? "");
  // Models change a key's case style more often than its letters.
  const isStyle = filled !== undefined && haveSameLetters(filled.path, path);
  return (
    2 + (SAFEGUARD.test(lastKey(path)) ? 8 : 0) + (isSwitch ? 3 : 0) + (filled ? 2 : 0) + Number(isStyle)
  );
}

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
