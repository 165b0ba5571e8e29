import stringWidth from "fast-string-width";
import picocolors from "picocolors";
import { groupBy } from "../../common/group.js";
import { printable } from "../../common/printable.js";
import type { Marked } from "../excerpt.js";
import type { ReportOptions } from "../options.js";
import type { Cell, Table, Tone } from "../tables.js";

const DEFAULT_WIDTH = 110;
const LEAST_ROOM = 30;
const GAP = "  ";

export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

export const widest = (texts: string[]): number =>
  texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

export const pad = (text: string, width: number): string =>
  text + " ".repeat(Math.max(0, width - widthOf(text)));

/** Lays text out for a terminal. Whatever comes from a run passes through `printable` here. */
export class Screen {
  readonly width: number;
  readonly #colours;

  constructor({ colour = false, width = DEFAULT_WIDTH }: ReportOptions) {
    this.width = width;
    this.#colours = picocolors.createColors(colour);
  }

  paint(text: string, tone?: Tone | "strong"): string {
    const { green, red, yellow, dim, bold } = this.#colours;
    const styles = { good: green, bad: red, warn: yellow, quiet: dim, strong: bold };
    return tone === undefined ? printable(text) : styles[tone](printable(text));
  }

  marked(pieces: Marked): string {
    const { bold, cyan } = this.#colours;
    return pieces
      .map((piece, index) => (index % 2 ? bold(cyan(printable(piece))) : printable(piece)))
      .join("");
  }

  roomAfter(lead: string): number {
    return Math.max(LEAST_ROOM, this.width - widthOf(lead));
  }

  /** Prose after `lead`, which is painted already. Further lines start below the first. */
  hang(lead: string, text: string, tone?: Tone | "strong"): string {
    const lines = text.split(/\r?\n/).flatMap((line) => wrap(printable(line), this.roomAfter(lead)));
    const indent = " ".repeat(widthOf(lead));
    return lines
      .map((line, index) => `${`${index ? indent : lead}${this.paint(line, tone)}`.trimEnd()}\n`)
      .join("");
  }

  /** Only the last column wraps. Where the columns don't fit, each row becomes a small list. */
  *table({ title, head, rows }: Table): Iterable<string> {
    yield `${this.paint(title, "strong")}\n`;
    if (rows.length === 0) return;
    const all = [head.map((text): Cell => ({ text, tone: "quiet" })), ...rows];
    const widths = head.map((_, column) => widest(all.map((row) => printable(row[column]?.text ?? ""))));
    const needed = widths.reduce(
      (sum, width, column) =>
        sum + GAP.length + (column === head.length - 1 ? Math.min(width, LEAST_ROOM) : width),
      0,
    );
    if (needed > this.width) {
      for (const row of rows) yield this.#stacked(head, row);
      return;
    }
    for (const row of all) {
      const cells = row
        .slice(0, -1)
        .map(({ text, tone }, column) => pad(this.paint(text, tone), widths[column] ?? 0));
      yield this.hang(GAP + cells.join(GAP) + GAP, printable(row.at(-1)?.text ?? ""), row.at(-1)?.tone);
    }
  }

  /** Columns that say the same share a line. */
  #stacked(head: string[], [first, ...cells]: Cell[]): string {
    const named = cells.map((cell, column) => ({ ...cell, name: head[column + 1] }));
    const lines = [...groupBy(named, (cell) => cell.text).values()].map((same) =>
      this.hang(
        GAP + GAP,
        `${same.map((cell) => cell.name).join(", ")}: ${printable(same[0].text)}`,
        same[0].tone,
      ),
    );
    return `${GAP}${this.paint(first?.text ?? "")}\n${lines.join("")}`;
  }
}

/** Breaks at spaces only, so that a name or a value stays whole. */
function wrap(line: string, room: number): string[] {
  if (widthOf(line) <= room) return [line];
  const lines: string[] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const word of line.match(/ *[^ ]+/g) ?? []) {
    used += widthOf(word);
    if (used <= room) lines[lines.length - 1] += word;
    else {
      const start = lines.length === 0 ? word : word.trimStart();
      lines.push(start);
      used = widthOf(start);
    }
  }
  return lines;
}
