import { UNPRINTABLE } from "./printable.js";

/** A command line that a POSIX shell reads back as exactly these words. */
export function shellLine(words: readonly string[]): string {
  return words.map(quote).join(" ");
}

function quote(word: string): string {
  if (/^[\w@%+,./:-][\w@%+=,./:-]*$/.test(word)) return word;
  if (word.search(UNPRINTABLE) < 0) return `'${word.replaceAll("'", `'\\''`)}'`;
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
  const escaped = word.replace(/[^\w ./:-]/gu, (char) =>
    [...new TextEncoder().encode(char)].map(octal).join(""),
  );
  return `$'${escaped}'`;
}
