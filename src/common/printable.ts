/** Control characters, and the marks that reorder text: a terminal would act on them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
export const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** One line of a server's or user's text, with those characters spelled out as JSON would. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) =>
    char === "\n" ? "\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}
