// For a coding agent: only what it must change, in a few kilobytes.
import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import type { Run } from "../run/types.js";
import { uncheckedTools } from "../run/verdict.js";
import { type Cause, causesOf } from "./causes.js";
import { clip } from "./excerpt.js";
import { firstThatFit, joined, someOf, unique } from "./lists.js";
import { type ReportOptions, WORDS, type Words } from "./options.js";
import { exampleOf } from "./stages.js";
import { briefLimitsOf, summaryOf } from "./summary.js";
import { boundaryName, rowReason } from "./tables.js";

const MOST_CAUSES = 12;
/** In characters, shared by the lists of all causes. */
const ROOM_FOR_PLACES = 4000;
const LONGEST_LINE = 600;

const line = (text: string) => `${printable(clip(text, LONGEST_LINE))}\n`;

export function* renderAgent(run: Run, options: ReportOptions): Iterable<string> {
  const words = WORDS[options.language];
  const causes = causesOf(run, options.language);
  const { verdict, result } = summaryOf(run, causes, options);
  const open = causes.filter(
    ({ accepted, severity }) => accepted === undefined && (severity !== "note" || options.failOn === "note"),
  );
  yield line(`# argproof: ${verdict.text}. ${result}`);
  if (open.length > 0) yield line(words.agent.task);
  const shown = open.slice(0, MOST_CAUSES);
  const room = ROOM_FOR_PLACES / Math.max(2, shown.length);
  for (const cause of shown) yield* causeLines(cause, room, words);
  if (open.length > shown.length) yield `\n${line(words.agent.moreCauses(open.length - shown.length))}`;

  const gaps = [
    ...(run.acceptance ?? [])
      .filter(({ status, waived }) => status !== "passed" && waived === undefined)
      .map(
        (row) =>
          `${boundaryName(row, words)}, ${words.acceptance.status[row.status]}: ${rowReason(row, options.language)}`,
      ),
    ...briefLimitsOf(run, options)
      .filter(({ kind }) => kind !== "notice")
      .map(({ tools, text }) => `${someOf(tools, 10, words)}: ${text.replaceAll("\n", " ")}`),
  ];
  if (gaps.length > 0) yield `\n## ${words.agent.gaps}\n`;
  for (const gap of gaps.slice(0, MOST_CAUSES)) yield line(`- ${gap}`);
  if (uncheckedTools(run).length > 0) yield line(words.agent.cannotCheck);
}

function* causeLines(cause: Cause, room: number, words: Words): Iterable<string> {
  const [first] = cause.findings;
  yield `\n${line(`## ${words.severity[cause.severity]} ${cause.rules.join(", ")}: ${cause.headline}`)}`;
  yield line(`${words.agent.example}: ${joined([first.finding.tool, first.message], ": ")}`);
  let last = "";
  for (const { name, value } of exampleOf(first, words, 160)) {
    if (value.join("") !== last) yield line(`  ${words.stage[name]}: ${value.join("")}`);
    last = value.join("");
  }
  for (const [index, text] of cause.fix?.split("\n").entries() ?? [])
    yield line(index === 0 ? `${words.fix}: ${text}` : `  ${text}`);
  for (const place of firstThatFit(placesOf(cause, words), room, words)) yield line(`- ${place}`);
}

/** "src/pods.ts:41 delete_pod: force L41, name L38", one for each file and tool. */
function placesOf({ findings, rules }: Cause, words: Words): string[] {
  const all = findings.map(({ finding }) => finding);
  const withField = new Set(all.filter(({ path }) => path).map(({ tool }) => tool));
  const groups = groupBy(
    all.filter(({ tool, path }) => path || !withField.has(tool)),
    ({ location, tool }) => JSON.stringify([location?.file, tool]),
  );
  return [...groups.values()].flatMap((group) => {
    const [{ location, tool }] = group;
    // Several rules share a cause where one check mends all fields, so those are no places to edit.
    const fields = rules.length > 1 ? [] : group.filter(({ path }) => path);
    const named = fields.map((each) =>
      joined([each.path?.slice(1), each.location && `L${each.location.line}`]),
    );
    const where = joined([location && `${location.file}:${location.line}`, tool]);
    return joined([where, someOf(unique(named), 12, words)], ": ") || [];
  });
}
