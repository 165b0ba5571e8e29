// What every report says of the run as a whole.

import { groupBy } from "../common/group.js";
import { stringifyExact } from "../json/text.js";
import { type Layer, type Mode, type Notice, type Run, SEVERITIES, type Tool } from "../run/types.js";
import { callsServer, uncheckedTools, verdictOf } from "../run/verdict.js";
import { noticeText } from "../wording/wording.js";
import { depthOf } from "./argument-table.js";
import type { Cause } from "./causes.js";
import { joined, someOf, unique } from "./lists.js";
import { type ReportOptions, WORDS, type Words } from "./options.js";
import { type Cell, TONES } from "./tables.js";

interface Summary {
  verdict: Cell;
  /** "1 error, 2 warnings, 1 tool not checked; 41 of 44 fields followed to their use" */
  result: string;
  /** "14 tools, 312 samples" */
  extent: string;
}

export function summaryOf(run: Run, causes: Cause[], options: ReportOptions): Summary {
  const { language, failOn } = options;
  const { tally } = WORDS[language];
  const counted = (say: (amount: number) => string, { length }: { length: number }) =>
    length > 0 && say(length);
  const open = causes.filter((cause) => cause.accepted === undefined);
  const rows = run.acceptance ?? [];
  const result = [
    run.findings.length === 0 && (run.kind === "recording" ? tally.unjudged : tally.none),
    ...SEVERITIES.map((severity) =>
      counted(
        tally[severity],
        open.filter((cause) => cause.severity === severity),
      ),
    ),
    counted(tally.accepted, { length: causes.length - open.length }),
    counted(
      tally.suppressed,
      run.findings.filter(({ suppressed }) => suppressed),
    ),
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
    verdict: verdictCell(run, options),
    result: joined([joined(result, ", "), depthOf(run, WORDS[language])], "; "),
    extent: joined([tally.tools(run.tools.length), sent, failOn !== "error" && `--fail-on ${failOn}`], ", "),
  };
}

/** No rule judges a recording, and `--fail-on never` only spares the exit code, so neither is called passed. */
export function verdictCell(run: Run, { language, failOn }: ReportOptions): Cell {
  const verdict = verdictOf(run, failOn === "never" ? "error" : failOn);
  const words = WORDS[language];
  if (run.kind === "recording" && verdict === "passed") return { text: words.recorded, tone: "quiet" };
  return { text: words.verdict[verdict], tone: TONES[verdict] };
}

export function sourceName({ source }: Run): string {
  return joined([source.name, source.name && source.version]) || source.label;
}

/** "dry-run (the handler did not run)" */
export function modeText(run: Run, mode: Mode | "skipped", words: Words): string {
  if (callsServer(run)) return `${words.modeName[mode]} (${words.mode[mode]})`;
  return run.kind === "lint" ? words.schemasOnly : words.layersOnly;
}

export function toolsByMode(run: Run, words: Words): { mode: string; tools: string[] }[] {
  const hasRun = ({ notices = [] }: Tool) => notices.some(({ code }) => code === "handler-ran");
  const groups = groupBy(run.tools, (tool) => modeText(run, hasRun(tool) ? "live" : tool.mode, words));
  return [...groups].map(([mode, tools]) => ({ mode, tools: tools.map((tool) => tool.name) }));
}

/** Something that limits the run, said once for all the tools that it limits. */
export interface Limit {
  kind: "skipped" | "inconclusive" | "notice";
  tools: string[];
  code: string;
  text: string;
}

export function limitsOf(run: Run, { language }: ReportOptions): Limit[] {
  const unchecked = new Set(uncheckedTools(run));
  const worded = (notice: Notice) => ({ code: notice.code, text: noticeText(notice, language).trim() });
  const ofTools = run.tools.flatMap((tool) =>
    (tool.notices ?? []).map((notice) => ({ tool, ...worded(notice) })),
  );
  const shared = [...groupBy(ofTools, ({ text }) => text).values()].map((group): Limit => {
    const { code, text, tool } = group[0];
    // What is said of a checked tool too is not why the others went unchecked.
    const isGap = group.every((each) => unchecked.has(each.tool));
    const kind = !isGap ? "notice" : tool.inconclusive ? "inconclusive" : "skipped";
    return { kind, tools: group.map((each) => each.tool.name), code, text };
  });
  const ofRun = (run.notices ?? []).map(
    (notice): Limit => ({ kind: "notice", tools: [], ...worded(notice) }),
  );
  return [...shared, ...ofRun].sort((a, b) => Number(a.kind === "notice") - Number(b.kind === "notice"));
}

/** Tools' notices that differ only in their details are told by the first of them. */
export function briefLimitsOf(run: Run, options: ReportOptions): Limit[] {
  const words = WORDS[options.language];
  const groups = groupBy(
    limitsOf(run, options),
    ({ kind, code, tools, text }) => `${kind} ${tools.length > 0 ? code : text}`,
  );
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (others.length < 2) return [first, ...others];
    const alike = someOf(unique(others.flatMap((limit) => limit.tools)), 10, words);
    return { ...first, text: `${first.text}\n${words.likewise(alike)}` };
  });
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
