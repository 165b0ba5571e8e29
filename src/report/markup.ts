// HTML and XML in which text is escaped unless it was made here. The page's script uses it too.
import { printable } from "../common/printable.js";

export class Markup {
  constructor(readonly source: string) {}
}

export type Part = Markup | string | number | false | undefined | readonly Part[];

/** The characters of markup, and those that XML forbids and `printable` lets by. */
const UNSAFE = /[&<>"'\ud800-\udfff\ufffe\uffff]/gu;

function escapeText(text: string): string {
  return printable(text).replace(UNSAFE, (char) => {
    const unit = char.charCodeAt(0);
    return unit < 128 ? `&#${unit};` : `\\u${unit.toString(16)}`;
  });
}

function spell(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "object") return part.map(spell).join("");
  return part === false || part === undefined ? "" : escapeText(String(part));
}

export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.reduce((source, literal, index) => source + spell(parts[index - 1]) + literal));
}

/** Text whose line breaks stay line breaks. */
export function lines(text: string): Markup {
  return new Markup(text.split(/\r?\n/).map(escapeText).join("\n"));
}
