/** Control characters, and the marks that reorder text: a terminal would act on them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
export const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** A sign in `::error::` or `##[error]`, which a CI runner would take from its log as a command. `::ffff:1` is an address. */
const CI_COMMAND = /:(?<=^\s*:)(?=:(?![\da-f]+\b)[a-z])|#(?=#(?:vso)?\[)/gi;

const spelledOut = (char: string) =>
  char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One line of a server's or user's text, with those characters spelled out as JSON would. */
export function printable(text: string): string {
  const line = text.replace(UNPRINTABLE, spelledOut);
  return line.includes("::") || line.includes("##") ? line.replace(CI_COMMAND, spelledOut) : line;
}

export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}
