import { printable } from "../common/printable.js";
import type { Run } from "../run/types.js";
import { argumentTables } from "./argument-table.js";
import { type Cause, causesOf, locationsOf } from "./causes.js";
import { clip } from "./excerpt.js";
import { joined, someOf } from "./lists.js";
import { matrixOf } from "./matrix.js";
import { type ReportOptions, WORDS, type Words } from "./options.js";
import { exampleOf } from "./stages.js";
import { briefLimitsOf, layerFacts, sourceName, summaryOf, toolsByMode } from "./summary.js";
import { acceptanceTable, type Cell, providerTable, type Table } from "./tables.js";
import { touchedList } from "./touched.js";
import { trafficTable } from "./traffic.js";

/** A comment on GitHub may have 65,536 characters. */
const MOST_BYTES = 60_000;
const MOST_ROWS = 30;
const MOST_NAMES = 10;
const LONGEST_TEXT = 1500;

/** For a pull request: what matters most comes first, and what would not fit a comment is left out. */
export function* renderMarkdown(run: Run, options: ReportOptions): Iterable<string> {
  let room = MOST_BYTES;
  let leftOut = false;
  for (const block of blocks(run, options)) {
    const size = Buffer.byteLength(block) + 2;
    leftOut ||= size > room;
    if (size > room) continue;
    room -= size;
    yield `${block}\n\n`;
  }
  if (leftOut) yield `_${prose(WORDS[options.language].shortened)}_\n`;
}

function* blocks(run: Run, options: ReportOptions): Iterable<string> {
  const words = WORDS[options.language];
  const causes = causesOf(run, options.language);
  const { verdict, result, extent } = summaryOf(run, causes, options);
  yield `## argproof: ${verdict.text}`;
  yield `${code(sourceName(run))}: **${result}** (${extent})`;
  yield* table(acceptanceTable(run, options.language), words);
  for (const { kind, tools, text } of briefLimitsOf(run, options).slice(0, MOST_ROWS)) {
    yield `> **${words[kind]}** ${joined([names(tools, words), prose(text)], ": ")}`;
  }
  yield* table(trafficTable(run, words), words);
  const isBrief = (cause: Cause) => cause.severity === "note" || cause.accepted !== undefined;
  for (const cause of causes) if (!isBrief(cause)) yield causeBlock(cause, words);
  if (causes.some(isBrief)) yield `### ${words.notesAndAccepted}`;
  for (const cause of causes.filter(isBrief)) {
    const status = cause.accepted === undefined ? "" : `. **${words.accepted}:** ${prose(cause.accepted)}`;
    yield `- ${cause.rules.map(code).join(", ")} ${prose(cause.headline)} (${names(locationsOf(cause), words)})${status}`;
  }
  const matrix = matrixOf(run, words);
  yield* table(
    matrix && run.kind !== "compare" ? { ...matrix, rows: matrix.rows.slice(0, matrix.differing) } : matrix,
    words,
  );
  yield* table(providerTable(run, words), words);
  yield `### ${words.scope}`;
  yield [
    ...toolsByMode(run, words).map(({ mode, tools }) => `- ${prose(mode)}: ${names(tools, words)}`),
    ...run.layers.map((layer) => `- ${code(layer.id)}: ${layerFacts(layer, words).map(code).join(" · ")}`),
  ].join("\n");
  // Last, since they are long, and each as one block, so that no title is left without its rows.
  for (const each of argumentTables(run, words)) yield [...table(each, words)].join("\n\n");
}

function causeBlock(cause: Cause, words: Words): string {
  const [first] = cause.findings;
  const { tool, replay } = first.finding;
  const example = exampleOf(first, words, 200).map(
    ({ name, value }) => `- ${words.stage[name]}: ${code(value.join(""))}`,
  );
  const [advice, ...snippet] = first.fix?.split("\n") ?? [];
  const touched = touchedList(cause, LONGEST_TEXT, words, code);
  return joined(
    [
      `### ${words.severity[cause.severity]} ${code(cause.rule)}: ${prose(cause.headline)}`,
      joined([tool && code(tool), prose(first.message)], ": "),
      example.join("\n"),
      cause.symptoms
        .map((symptom, index) => `- ${code(cause.rules[index] as string)} ${prose(symptom)}`)
        .join("\n"),
      touched && `**${words.where}:** ${touched}`,
      advice && `**${words.fix}:** ${prose(advice)}`,
      snippet.length > 0 && fenced(snippet, "text"),
      // A command that was cut would be another command.
      replay !== undefined && replay.length <= LONGEST_TEXT && fenced([replay], "sh"),
    ],
    "\n\n",
  );
}

export function* table(content: Table | undefined, words: Words): Iterable<string> {
  if (content === undefined) return;
  const { title, head, rows } = content;
  // In a table, a bar ends the cell even inside a code span.
  const cell = ({ text, code: isCode, tone }: Cell) =>
    isCode ? code(text).replaceAll("|", "\\|") : tone === "bad" ? `**${prose(text)}**` : prose(text);
  const lines = [
    head.map(prose),
    head.map(() => "---"),
    ...rows.slice(0, MOST_ROWS).map((row) => row.map(cell)),
  ];
  yield `### ${prose(title)}`;
  if (rows.length > 0) yield lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  if (rows.length > MOST_ROWS) yield prose(words.moreRows(rows.length - MOST_ROWS));
}

function names(list: string[], words: Words): string {
  return someOf(list.map(code), MOST_NAMES, words);
}

/** Text that forms no markup, and by a word joiner no link, mention or issue reference either. */
function prose(text: string): string {
  return printable(clip(text.replace(/\s*\n\s*/g, " ").trim(), LONGEST_TEXT))
    .replace(/[\\`*_[\]<>|~&$#]|^[-+=]|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, "$&&#8288;");
}

/** More backticks than any run of them in `text`. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((ticks) => ticks.length + 1)));
}

function code(text: string): string {
  const shown = printable(clip(text, LONGEST_TEXT));
  const fence = fenceFor(shown, 1);
  return fence.length > 1 || shown === "" ? `${fence} ${shown} ${fence}` : fence + shown + fence;
}

function fenced(lines: string[], language: string): string {
  const text = clip(lines.map(printable).join("\n"), LONGEST_TEXT);
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
