import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import { getOwn, mapValues } from "../json/value.js";
import {
  DIRECT,
  type Finding,
  type Run,
  SEVERITIES,
  type Severity,
  type Stack,
  type Trace,
} from "../run/types.js";
import { mendedByValidating } from "../wording/remedy.js";
import type { Language } from "../wording/types.js";
import { ruleText, unvalidatedText } from "../wording/wording.js";
import { harmOf } from "./harm.js";
import { joined, unique } from "./lists.js";

/** A finding in the report's language, with the trace of its first sample. */
export interface WordedFinding {
  finding: Finding;
  message: string;
  fix?: string;
  trace?: Trace;
  /** How plainly that trace shows harm. */
  weight: number;
}

/** Findings that one change would mend, reported once. */
export interface Cause {
  /** The first finding's rule and severity. */
  rule: string;
  severity: Severity;
  rules: string[];
  layer?: string;
  /** The reason that the contract gives for accepting them. */
  accepted?: string;
  headline: string;
  /** A headline for each rule, where there are several. */
  symptoms: string[];
  fix?: string;
  /** The worst first, and among equals the most harmful. */
  findings: [WordedFinding, ...WordedFinding[]];
  tools: string[];
  /** Each of those tools with its fields, as in "options/force". */
  touched: { tool: string; fields: string[] }[];
}

/** Variants that take the same change as their rule's plain case. */
const MENDED_ALIKE: Record<string, string[]> = {
  "key-dropped": ["writes"],
  "field-ignored": ["flag"],
  "default-differs": ["prose"],
  "value-converted": ["taken-as-omitted", "normalised"],
};

/** All but the suppressed ones, which reports only count. */
export function wordFindings(run: Run, language: Language): WordedFinding[] {
  const tools = new Map(run.tools.map((tool) => [tool.name, tool]));
  const shown = run.findings.filter(({ suppressed }) => !suppressed);
  const firstSamples = new Set(shown.map((finding) => finding.samples[0]));
  const examples = run.traces.filter((trace) => firstSamples.has(trace.sample));
  const bySample = groupBy(examples, (trace) => trace.sample);
  return shown.map((finding) => {
    const text = ruleText(finding.rule, language);
    const tool = tools.get(finding.tool ?? "");
    const trace = bySample.get(finding.samples[0] ?? "")?.find(({ via }) => via === (finding.via ?? DIRECT));
    const printed = onOneLine(finding);
    return {
      finding,
      message: text?.message(printed) ?? finding.message ?? finding.rule,
      fix: text?.fix(printed, tool?.stack ?? {}) ?? finding.fix,
      trace,
      weight: harmOf(trace, tool),
    };
  });
}

/** A line break in a name or value must not start a line of the report. Only a server's own message keeps its lines. */
function onOneLine(finding: Finding): Finding {
  const { tool, path, key, schemaPath, facts } = finding;
  return {
    ...finding,
    tool: tool && printable(tool),
    path: path && printable(path),
    key: key && printable(key),
    schemaPath: schemaPath && printable(schemaPath),
    facts: facts && mapValues(facts, (fact, name) => (name === "detail" ? fact : printable(fact))),
  };
}

function byHarm(a: WordedFinding, b: WordedFinding): number {
  const rank = ({ finding }: WordedFinding) =>
    finding.accepted === undefined ? SEVERITIES.indexOf(finding.severity) : SEVERITIES.length;
  return rank(a) - rank(b) || b.weight - a.weight;
}

/** The worst first, and among equals a write that goes wrong. Accepted causes come last. */
export function causesOf(run: Run, language: Language): Cause[] {
  const stacks = new Map(run.tools.map((tool) => [tool.name, tool.stack]));
  const stackOf = ({ finding }: WordedFinding) => stacks.get(finding.tool ?? "") ?? {};
  const groups = groupBy(wordFindings(run, language).sort(byHarm), (worded) =>
    JSON.stringify([changeFor(worded, stackOf(worded)), worded.finding.accepted]),
  );
  return [...groups.values()].map((findings) => causeOf(findings, stackOf(findings[0]), language));
}

/** Equal for findings that one change would mend. A note stays apart, since it may need none. */
function changeFor({ finding, trace }: WordedFinding, stack: Stack): unknown {
  const { rule, severity, layer, variant = "" } = finding;
  if (severity !== "note" && mendedByValidating(finding, stack, trace)) return "validate";
  return [rule, severity === "note", layer, getOwn(MENDED_ALIKE, rule)?.includes(variant) ? "" : variant];
}

function causeOf(findings: Cause["findings"], stack: Stack, language: Language): Cause {
  const [first] = findings;
  const { rule, severity, layer, accepted } = first.finding;
  const byRule = groupBy(findings, ({ finding }) => finding.rule);
  const touched = [...groupBy(findings, ({ finding }) => finding.tool)].flatMap(([tool, own]) =>
    tool === undefined
      ? []
      : { tool, fields: unique(own.map(({ finding }) => finding.path?.slice(1) || undefined)) },
  );
  const tools = touched.map(({ tool }) => tool);
  const cause = { rule, severity, rules: [...byRule.keys()], layer, accepted, findings, tools, touched };
  if (byRule.size === 1)
    return { ...cause, headline: headlineOf(findings, language), symptoms: [], fix: first.fix };
  const { headline, fix } = unvalidatedText(tools.length, stack, language);
  for (const worded of findings) worded.fix = fix;
  return { ...cause, headline, fix, symptoms: [...byRule.values()].map((own) => headlineOf(own, language)) };
}

/** For findings of one rule. A variant's own words are used only where they are true of all. */
function headlineOf(findings: Cause["findings"], language: Language): string {
  const [{ finding, message }] = findings;
  const isShared = findings.every((worded) => worded.finding.variant === finding.variant);
  const tools = unique(findings.map((worded) => worded.finding.tool));
  const typical = onOneLine({ ...finding, variant: isShared ? finding.variant : undefined });
  return ruleText(finding.rule, language)?.headline(typical, tools.length) ?? message;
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
