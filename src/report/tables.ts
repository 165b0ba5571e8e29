// The tables of a report, as data that each format draws in its own way.
import type { AcceptanceRow, Run, Severity } from "../run/types.js";
import type { Language } from "../wording/types.js";
import { noticeText } from "../wording/wording.js";
import { groupBy, joined } from "./lists.js";
import { WORDS, type Words } from "./options.js";
import { fieldName } from "./stages.js";

export type Tone = "good" | "bad" | "warn" | "quiet";

export interface Cell {
  text: string;
  tone?: Tone;
  /** It is a name or a value, not prose. */
  code?: boolean;
}

export interface Table {
  title: string;
  head: string[];
  rows: Cell[][];
}

export const TONES = {
  passed: "good",
  failed: "bad",
  incomplete: "warn",
  "not-checked": "warn",
  error: "bad",
  warning: "warn",
  note: "quiet",
} as const satisfies Record<string, Tone>;

export function boundaryName({ boundary }: AcceptanceRow, words: Words): string {
  return `${boundary} ${words.acceptance.boundary[boundary]}`;
}

export function rowReason(row: AcceptanceRow, language: Language): string {
  const { attested, waived } = WORDS[language].acceptance;
  return joined([noticeText(row, language), row.attested && attested, row.waived && waived(row.waived)]);
}

export function acceptanceTable(run: Run, language: Language): Table | undefined {
  const words = WORDS[language];
  const { title, head, status } = words.acceptance;
  const rows = run.acceptance?.map((row) => [
    { text: boundaryName(row, words) },
    {
      text: status[row.status],
      tone: row.waived === undefined || row.status === "failed" ? TONES[row.status] : ("quiet" as const),
    },
    { text: rowReason(row, language) },
  ]);
  return rows && { title, head, rows };
}

/** Tools that some provider objects to come first. */
export function providerTable({ profiles, tools, findings }: Run, words: Words): Table | undefined {
  if (!profiles?.length) return undefined;
  const objections = groupBy(
    findings.filter((finding) => finding.rule === "provider-unsupported"),
    (finding) => finding.tool,
  );
  const cell = (tool: string, profile: string): Cell => {
    const found = objections.get(tool)?.filter((finding) => finding.layer === profile) ?? [];
    const amount = (severity: Severity) => found.filter((finding) => finding.severity === severity).length;
    const worst = (["error", "warning", "note"] as const).find(amount);
    return worst
      ? { text: words.tally[worst](amount(worst)), tone: TONES[worst] }
      : { text: words.providers.fine, tone: "good" };
  };
  const rows = tools
    .toSorted((a, b) => Number(objections.has(b.name)) - Number(objections.has(a.name)))
    .map(({ name }) => [{ text: name, code: true }, ...profiles.map((profile) => cell(name, profile))]);
  return { title: words.providers.title, head: [words.tool, ...profiles], rows };
}

/** Which mistakes real calls make, the most frequent first. A share is of that tool's calls. */
export function trafficTable({ kind, traces }: Run, words: Words): Table | undefined {
  if (kind !== "recording") return undefined;
  const flawed = traces.filter((trace) => trace.issues?.length || trace.changes.length > 0);
  const mistakes = flawed.flatMap((trace) => {
    const issues = (trace.issues ?? []).map(({ path, keyword, type }) => ({
      path,
      what: issueText(keyword, type, words),
    }));
    const changes = trace.changes.map(({ path, kind, types, layer }) => ({
      path,
      what: `${joined([words.change[kind], joined([types?.before, types?.after], " → ")], ": ")} (${layer})`,
    }));
    // The items of one array share a row.
    return [...issues, ...changes].map(({ path, what }) => ({
      trace,
      path: path.replace(/\/\d+(?=\/|$)/g, "/*"),
      what,
    }));
  });
  const callsByTool = groupBy(traces, (trace) => trace.tool);
  const rows = [
    ...groupBy(mistakes, ({ trace, path, what }) => JSON.stringify([trace.tool, path, what])).values(),
  ]
    .map((group) => ({ ...group[0], calls: new Set(group.map(({ trace }) => trace)).size }))
    .sort((a, b) => b.calls - a.calls)
    .map(({ trace: { tool }, path, what, calls }) => [
      { text: tool, code: true },
      { text: fieldName(path, words), code: true },
      { text: `${calls} / ${callsByTool.get(tool)?.length}` },
      { text: what },
    ]);
  return { title: words.traffic.title(flawed.length, traces.length), head: words.traffic.head, rows };
}

function issueText(keyword: string, type: string | undefined, { traffic }: Words): string {
  if (keyword === "required") return traffic.missing;
  if (keyword === "additionalProperties" || keyword === "unevaluatedProperties") return traffic.unknownKey;
  return keyword === "type" && type !== undefined ? traffic.wrongType(type) : traffic.broke(keyword);
}
