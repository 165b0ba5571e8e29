// The tables of a report, as data that each format draws in its own way.

import { groupBy } from "../common/group.js";
import type { AcceptanceRow, Outcome, Run, Severity } from "../run/types.js";
import type { Language } from "../wording/types.js";
import { noticeText } from "../wording/wording.js";
import { joined } from "./lists.js";
import { WORDS, type Words } from "./options.js";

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

/** A rejection is no fault: it is what a bad sample should get. */
export const OUTCOME_TONES: Record<Outcome, Tone> = {
  handled: "good",
  rejected: "quiet",
  refused: "quiet",
  error: "warn",
  crashed: "bad",
  timeout: "bad",
  skipped: "quiet",
};

export function rowStatus({ status, waived }: AcceptanceRow, words: Words): Cell {
  const isExcused = status === "not-checked" && waived !== undefined;
  return { text: words.acceptance.status[status], tone: isExcused ? "quiet" : TONES[status] };
}

export function boundaryName({ boundary }: AcceptanceRow, words: Words): string {
  return `${boundary} ${words.acceptance.boundary[boundary]}`;
}

export function rowReason(row: AcceptanceRow, language: Language): string {
  const { attested, waived } = WORDS[language].acceptance;
  return joined([noticeText(row, language), row.attested && attested, row.waived && waived(row.waived)]);
}

export function acceptanceTable(run: Run, language: Language): Table | undefined {
  const words = WORDS[language];
  const { title, head } = words.acceptance;
  const rows = run.acceptance?.map((row) => [
    { text: boundaryName(row, words) },
    rowStatus(row, words),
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
