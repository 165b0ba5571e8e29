import { groupBy } from "../../common/group.js";
import { printable } from "../../common/printable.js";
import { DIRECT } from "../../run/types.js";
import type { Cause, WordedFinding } from "../causes.js";
import { joined, someOf } from "../lists.js";
import type { Words } from "../options.js";
import { exampleOf } from "../stages.js";
import { TONES } from "../tables.js";
import { touchedList } from "../touched.js";
import { pad, type Screen, widest, widthOf } from "./screen.js";

/** In characters: some five lines. */
const ROOM_FOR_LIST = 480;
/** A longer tool name gets a line of its own, to leave room for the values. */
const WIDEST_NAME = 24;
/** A value this short is shown whole, even if its line must wrap. */
const LONGEST_WHOLE = 110;

function* causeLines(cause: Cause, screen: Screen, words: Words, verbose = false): Iterable<string> {
  const leadOf = ({ severity, rule }: Pick<Cause, "severity" | "rule">) =>
    `${screen.paint(words.severity[severity], TONES[severity])} ${screen.paint(rule, "strong")}  `;
  const lead = leadOf(cause);
  if (cause.severity === "note" && !verbose) {
    const names = printable(someOf(cause.tools, 2, words));
    yield screen.hang(lead, joined([cause.headline, names && `(${names})`]));
    return;
  }
  yield screen.hang(lead, cause.headline, "strong");
  const labelWidth = widest([words.where, words.rules, words.fix, words.replay]);
  const label = (text: string) => `  ${pad(screen.paint(text, "quiet"), labelWidth)}  `;
  const replay = ({ finding }: WordedFinding) =>
    finding.replay ? `${label(words.replay)}${screen.paint(finding.replay)}\n` : "";
  const [first] = cause.findings;
  if (verbose) {
    const kinds = groupBy(cause.findings, ({ finding }) => leadOf(finding));
    let lastFix: string | undefined;
    for (const [kind, findings] of kinds) {
      if (kind !== lead) yield ` ${kind.trimEnd()}\n`;
      for (const worded of findings) {
        yield* exampleLines(worded, screen, words);
        if (worded.fix && worded.fix !== lastFix) yield screen.hang(label(words.fix), worded.fix);
        lastFix = worded.fix;
        yield replay(worded);
      }
    }
    return;
  }
  yield* exampleLines(first, screen, words);
  const touched = touchedList(cause, ROOM_FOR_LIST, words, printable);
  if (touched) yield screen.hang(label(words.where), touched);
  if (cause.rules.length > 1) yield screen.hang(label(words.rules), printable(cause.rules.join(", ")));
  if (first.fix) yield screen.hang(label(words.fix), first.fix);
  yield replay(first);
}

function* exampleLines(worded: WordedFinding, screen: Screen, words: Words): Iterable<string> {
  const { tool = "", via = DIRECT, location } = worded.finding;
  const name = screen.paint(tool);
  const fits = widthOf(name) <= WIDEST_NAME;
  if (!fits) yield `  ${name}\n`;
  const lead = fits ? `  ${name}${name && "  "}` : "    ";
  const message =
    via === DIRECT || worded.message.includes(via) ? worded.message : `${worded.message} (${words.via(via)})`;
  yield screen.hang(lead, message);
  const indent = " ".repeat(widthOf(lead));
  if (location) {
    const { file, line, text = "" } = location;
    const lead = `${indent}${screen.paint(`${file}:${line}`, "quiet")}  `;
    const shown = printable(text);
    const room = screen.roomAfter(lead);
    yield `${(lead + (shown.length > room ? `${shown.slice(0, room - 1)}…` : shown)).trimEnd()}\n`;
  }
  const labelWidth = widest([words.stage.received, words.stage.effect]) + 2;
  for (const { name, value } of exampleOf(worded, words, Math.max(screen.width, LONGEST_WHOLE))) {
    const label = indent + pad(screen.paint(words.stage[name], "quiet"), labelWidth);
    yield name === "outcome" ? screen.hang(label, value.join("")) : `${label}${screen.marked(value)}\n`;
  }
}

/** A blank line follows each cause but a note of one line. */
export function* findingLines(
  causes: Cause[],
  screen: Screen,
  words: Words,
  verbose = false,
): Iterable<string> {
  for (const [index, cause] of causes.entries()) {
    yield* causeLines(cause, screen, words, verbose);
    if (verbose || cause.severity !== "note" || index === causes.length - 1) yield "\n";
  }
}
