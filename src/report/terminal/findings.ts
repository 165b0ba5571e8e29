import { printable } from "../../common/printable.js";
import { DIRECT } from "../../run/types.js";
import { type Cause, locationsOf, type WordedFinding } from "../causes.js";
import { joined, someOf } from "../lists.js";
import type { Words } from "../options.js";
import { exampleOf } from "../stages.js";
import { TONES } from "../tables.js";
import { pad, type Screen, widest, widthOf } from "./screen.js";

const MOST_NAMES = 6;
/** A longer tool name gets a line of its own, to leave room for the values. */
const WIDEST_NAME = 24;
/** A value this short is shown whole, even if its line must wrap. */
const LONGEST_WHOLE = 110;

function* causeLines(cause: Cause, screen: Screen, words: Words, verbose = false): Iterable<string> {
  const lead = `${screen.paint(words.severity[cause.severity], TONES[cause.severity])} ${screen.paint(cause.rule, "strong")}  `;
  if (cause.severity === "note" && !verbose) {
    const names = printable(someOf(cause.tools, 2, words));
    yield screen.hang(lead, joined([cause.headline, names && `(${names})`]));
    return;
  }
  yield screen.hang(lead, cause.headline, "strong");
  const labelWidth = widest([words.also, words.fix, words.replay]);
  const label = (text: string) => `  ${pad(screen.paint(text, "quiet"), labelWidth)}  `;
  const replay = ({ finding }: WordedFinding) =>
    finding.replay ? `${label(words.replay)}${screen.paint(finding.replay)}\n` : "";
  const [first] = cause.findings;
  if (verbose) {
    let lastFix: string | undefined;
    for (const worded of cause.findings) {
      yield* exampleLines(worded, screen, words);
      if (worded.fix && worded.fix !== lastFix) yield screen.hang(label(words.fix), worded.fix);
      lastFix = worded.fix;
      yield replay(worded);
    }
    return;
  }
  yield* exampleLines(first, screen, words);
  const elsewhere = locationsOf(cause).slice(1);
  if (elsewhere.length > 0)
    yield screen.hang(label(words.also), printable(someOf(elsewhere, MOST_NAMES, words)));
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
