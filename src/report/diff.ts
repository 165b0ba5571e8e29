import type { RunDiff, SampleMove, SampleResult, ToolMove } from "../acceptance/diff.js";
import { groupBy } from "../common/group.js";
import { differences } from "../json/changes.js";
import { parseExact } from "../json/text.js";
import { moveText } from "../layers/moves.js";
import { IMPACTS, type Impact } from "../schema/compatibility.js";
import { diff as en } from "../wording/en/diff.js";
import { diff as ko } from "../wording/ko/diff.js";
import { clipMarked, excerpt, type Marked } from "./excerpt.js";
import { jsonText } from "./json.js";
import { joined } from "./lists.js";
import { table as markdownTable } from "./markdown.js";
import { type ReportOptions, WORDS } from "./options.js";
import { type Table, TONES } from "./tables.js";
import { pad, Screen, widest } from "./terminal/screen.js";

export const DIFF_RENDERERS = { terminal, json, markdown };

/** The gravest first. The last three have one side to show, or none. */
const ORDER: SampleMove["change"][] = [
  "verdict",
  "arguments",
  "use",
  "actions",
  "corrector",
  "unseen",
  "removed",
  "added",
];
const MOST_SAMPLES = 10;
const MARKDOWN_ROOM = 120;

const wordsFor = ({ language }: ReportOptions) => ({ ...WORDS[language], diff: { en, ko }[language] });
type Words = ReturnType<typeof wordsFor>;

const isCompared = ({ change }: SampleMove) => ORDER.indexOf(change) < ORDER.indexOf("unseen");

function groupsOf({ samples }: RunDiff, words: Words): { title: string; moves: SampleMove[] }[] {
  const groups = groupBy(samples, ({ change }) => change);
  return ORDER.flatMap((change) => {
    const moves = groups.get(change);
    return moves ? { title: words.diff.heading(words.diff.change[change], moves.length), moves } : [];
  });
}

function nameOf({ sample, via, principal }: SampleMove, words: Words): string {
  return joined([sample, via && words.via(via), principal && words.as(principal)]);
}

/** The outcome, the final arguments with what differs from `other` marked, and who corrected them. */
function resultText(
  result: SampleResult | undefined,
  other: SampleResult | undefined,
  words: Words,
  room: number,
): Marked {
  if (result === undefined) return ["–"];
  const { outcome, received, correctors: correctedBy = result.correctedBy } = result;
  if (received === undefined) return [words.outcome[outcome]];
  const changed = other?.received ? differences(parseExact(other.received), parseExact(received)) : [];
  const pieces = clipMarked(
    excerpt(
      received,
      changed.map(({ path }) => path),
      room,
      true,
    ),
    room,
  );
  const by = correctedBy ? ` (${words.diff.correctedBy(correctedBy.join(", "))})` : "";
  return pieces.map(
    (piece, index) =>
      (index === 0 ? `${words.outcome[outcome]} ` : "") + piece + (index === pieces.length - 1 ? by : ""),
  );
}

/** What a sample's two sides show: what went out, where that changed, and otherwise its result. */
function sideText(
  { before, after, out }: SampleMove,
  side: "before" | "after",
  words: Words,
  room: number,
): Marked {
  if (out === undefined)
    return side === "before"
      ? resultText(before, after, words, room)
      : resultText(after, before, words, room);
  const texts = out.map((each) => each[side] || words.diff.nothingOut(each.path?.slice(1)));
  return clipMarked([texts.join("; ")], room);
}

/** One row for each change, with the breaking ones first. */
function toolRows(tools: ToolMove[], words: Words): Table["rows"] {
  const rows = tools.flatMap(({ tool, change, impact, changes }) =>
    changes
      ? changes.map((each) => ({ tool, impact: each.impact, text: words.diff.listing(each, each.path) }))
      : { tool, impact, text: words.diff.change[change] },
  );
  const rank = (impact?: Impact) => (impact ? IMPACTS.indexOf(impact) : IMPACTS.length);
  return rows
    .sort((a, b) => rank(a.impact) - rank(b.impact))
    .map(({ tool, impact, text }) => [
      { text: tool, code: true },
      { text: impact ? words.diff.impact[impact] : "–" },
      { text },
    ]);
}

function contextTables({ layers, tools }: RunDiff, words: Words): Table[] {
  return [
    {
      title: words.diff.layers,
      head: [words.diff.changed],
      rows: layers.map((move) => [{ text: moveText(move), code: true }]),
    },
    {
      title: words.tools,
      head: [words.tool, words.diff.forCallers, words.diff.changed],
      rows: toolRows(tools, words),
    },
  ].filter(({ rows }) => rows.length > 0);
}

function summary({ samples, compared, tools, swapped, usesNotCompared }: RunDiff, words: Words): string {
  const impacts = tools.flatMap(({ impact, changes }) => changes?.map((each) => each.impact) ?? impact ?? []);
  const breaking = impacts.filter((impact) => impact === "breaking").length;
  return joined(
    [
      words.diff.summary(samples.filter(isCompared).length, compared),
      breaking > 0 ? words.diff.breaking(breaking) : undefined,
      swapped && words.diff.swapped(swapped.before, swapped.after),
      usesNotCompared > 0 ? words.diff.usesNotCompared(usesNotCompared) : undefined,
    ],
    "; ",
  );
}

function* terminal(diff: RunDiff, options: ReportOptions): Iterable<string> {
  const words = wordsFor(options);
  const screen = new Screen(options);
  const labelWidth = widest([words.stage.made, words.diff.before, words.diff.after]) + 2;
  const line = (label: string, value: Marked) =>
    `    ${pad(screen.paint(label, "quiet"), labelWidth)}${screen.marked(value)}\n`;
  const room = screen.roomAfter(" ".repeat(labelWidth + 4));
  for (const { title, moves } of groupsOf(diff, words)) {
    yield `${screen.paint(title, "strong")}\n`;
    const shown = options.verbose ? moves : moves.slice(0, MOST_SAMPLES);
    for (const move of shown) {
      const { before, after } = move;
      yield `  ${screen.paint(nameOf(move, words))}\n`;
      if (!isCompared(move)) continue;
      const made = [...new Set([before?.made, after?.made])].map((text) => text ?? words.noArguments);
      yield line(words.stage.made, clipMarked([made.join(" → ")], room));
      yield line(words.diff.before, sideText(move, "before", words, room));
      yield line(words.diff.after, sideText(move, "after", words, room));
    }
    if (shown.length < moves.length)
      yield screen.hang("  ", words.diff.more(moves.length - shown.length), "quiet");
    yield "\n";
  }
  for (const table of contextTables(diff, words)) {
    yield* screen.table(table);
    yield "\n";
  }
  yield screen.hang(
    `${screen.paint(words.diff.verdict[diff.verdict], TONES[diff.verdict])}  `,
    summary(diff, words),
  );
}

function* markdown(diff: RunDiff, options: ReportOptions): Iterable<string> {
  const words = wordsFor(options);
  const cell = (move: SampleMove, side: "before" | "after") => ({
    text: sideText(move, side, words, MARKDOWN_ROOM).join(""),
    code: true,
  });
  const sampleTables = groupsOf(diff, words).map(({ title, moves }) => ({
    title,
    head: [words.sample, words.diff.before, words.diff.after],
    rows: moves.map((move) => [
      { text: nameOf(move, words), code: true },
      cell(move, "before"),
      cell(move, "after"),
    ]),
  }));
  yield `## argproof diff: ${words.diff.verdict[diff.verdict]}\n\n${summary(diff, words)}\n`;
  for (const table of [...sampleTables, ...contextTables(diff, words)]) {
    for (const block of markdownTable(table, { ...words, moreRows: words.diff.more })) yield `\n${block}\n`;
  }
}

function* json({ samples, ...rest }: RunDiff): Iterable<string> {
  yield `${jsonText(rest).slice(0, -1)},"samples":[`;
  for (const [index, sample] of samples.entries()) yield `${index === 0 ? "" : ","}\n${jsonText(sample)}`;
  yield "\n]}\n";
}
