// What every report says of the run as a whole.
import { stringifyExact } from "../json/text.js";
import { groupBy } from "../run/group.js";
import { type Layer, type Mode, type Run, SEVERITIES } from "../run/types.js";
import { callsServer, uncheckedTools, type Verdict, verdictOf } from "../run/verdict.js";
import { noticeText } from "../wording/wording.js";
import type { Cause } from "./causes.js";
import { joined } from "./lists.js";
import { type ReportOptions, WORDS, type Words } from "./options.js";

export interface Summary {
  verdict: Verdict;
  /** "1 error, 2 warnings, 1 tool not checked" */
  result: string;
  /** "14 tools, 312 samples" */
  extent: string;
}

export function summaryOf(run: Run, causes: Cause[], { language, failOn }: ReportOptions): Summary {
  const { tally } = WORDS[language];
  const counted = (say: (amount: number) => string, { length }: { length: number }) =>
    length > 0 && say(length);
  const open = causes.filter((cause) => cause.accepted === undefined);
  const rows = run.acceptance ?? [];
  const result = [
    causes.length === 0 && tally.none,
    ...SEVERITIES.map((severity) =>
      counted(
        tally[severity],
        open.filter((cause) => cause.severity === severity),
      ),
    ),
    counted(tally.accepted, { length: causes.length - open.length }),
    counted(
      tally.failedRows,
      rows.filter((row) => row.status === "failed"),
    ),
    counted(
      tally.openRows,
      rows.filter((row) => row.status === "not-checked" && row.waived === undefined),
    ),
    counted(tally.openTools, uncheckedTools(run)),
  ];
  const samples = new Set(run.traces.map((trace) => trace.sample));
  const sent =
    run.kind === "recording"
      ? counted(tally.calls, run.traces)
      : counted(tally.samples, { length: samples.size });
  return {
    verdict: verdictOf(run, failOn),
    result: joined(result, ", "),
    extent: joined([tally.tools(run.tools.length), sent, failOn !== "error" && `--fail-on ${failOn}`], ", "),
  };
}

export function sourceName({ source }: Run): string {
  return joined([source.name, source.name && source.version]) || source.label;
}

/** "dry-run (the handler did not run)" */
export function modeText(run: Run, mode: Mode, words: Words): string {
  if (callsServer(run)) return `${mode} (${words.mode[mode]})`;
  return run.kind === "lint" ? words.schemasOnly : words.layersOnly;
}

export function toolsByMode(run: Run, words: Words): { mode: string; tools: string[] }[] {
  const groups = groupBy(run.tools, (tool) => modeText(run, tool.mode, words));
  return [...groups].map(([mode, tools]) => ({ mode, tools: tools.map((tool) => tool.name) }));
}

/** Something that limits the run, said once for all the tools that it limits. */
export interface Limit {
  kind: "skipped" | "inconclusive" | "notice";
  tools: string[];
  text: string;
}

export function limitsOf(run: Run, { language }: ReportOptions): Limit[] {
  const unchecked = new Set(uncheckedTools(run));
  const ofTools = run.tools.flatMap((tool) => {
    const kind: Limit["kind"] = tool.inconclusive
      ? "inconclusive"
      : unchecked.has(tool)
        ? "skipped"
        : "notice";
    return (tool.notices ?? []).map((notice) => ({
      kind,
      name: tool.name,
      text: noticeText(notice, language),
    }));
  });
  const shared = [...groupBy(ofTools, ({ kind, text }) => kind + text).values()].map((group) => ({
    kind: group[0].kind,
    tools: group.map(({ name }) => name),
    text: group[0].text,
  }));
  const ofRun = (run.notices ?? []).map(
    (notice): Limit => ({ kind: "notice", tools: [], text: noticeText(notice, language) }),
  );
  return [...shared, ...ofRun].sort((a, b) => Number(a.kind === "notice") - Number(b.kind === "notice"));
}

/** A layer's versions, protocol and options, each as a phrase. */
export function layerFacts({ versions, protocol, options, kind }: Layer, words: Words): string[] {
  const known = (text: string) => (text === "unknown" ? words.unknown : text);
  const packages = Object.entries(versions).map(([name, version]) => `${name} ${known(version)}`);
  const settings =
    options === "unknown"
      ? words.unknown
      : Object.entries(options)
          .map(([name, value]) => `${name}=${stringifyExact(value)}`)
          .join(" ");
  return [
    packages.join(", "),
    kind === "validator" ? "" : `${words.protocol} ${known(protocol)}`,
    settings && `${words.options} ${settings}`,
  ].filter(Boolean);
}
