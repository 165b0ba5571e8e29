// Other strings to try where a server refuses the plain one for a reason that its schema doesn't give.
import type { Shape } from "../schema/shapes.js";

export const MAY_NAME_A_HOST = /\w\.\w|:\/\/|@|::|localhost/;
const QUOTED = /"([^"\n]{1,80})"|`([^`\n]{1,80})`|(?<!\w)'([^'\n]{1,80})'(?!\w)/g;
const AFTER_EXAMPLE = /\b(?:e\.g\.|for example|such as|like|example:),? +([\w:/+*#-]{1,80})/gi;
/** The first member of the list in "must be one of: a, b" or "Supported units: m, km". */
const FIRST_OFFERED =
  /\b(?:one of:?|(?:supported|valid|allowed|available|accepted)(?: \w+){0,2}(?::| are\b))[\s"'`[{(*-]*(\w(?:[\w./+-]{0,78}\w)?)(?![\w:@])/i;

/** Kinds of text that schemas tend to leave to a check in code, each with a harmless example. */
const WELL_KNOWN: [RegExp, string][] = [
  [/\bcron\b/i, "30 9 15 1 *"],
  [/\biban\b/i, "DE89370400440532013000"],
  [/\bsemver\b|\bversion\b/i, "1.2.3"],
  [/\btime[ -]?zone\b|\btz\b/i, "Asia/Seoul"],
  [/\bcurrency\b/i, "USD"],
  [/\bcountry\b/i, "US"],
  [/\blocale\b|\blang(uage)?\b/i, "en"],
  [/\bcolou?r\b/i, "#336699"],
  [/\bphone\b/i, "+12025550101"],
  [/\bduration\b|\binterval\b/i, "5m"],
  [/\b(expression|formula)\b/i, "1+2"],
  [/\bjson\b/i, "{}"],
  [/\b(sha|commit|hash)\b/i, "0123456789abcdef0123456789abcdef01234567"],
  [/\b(repo|repository|slug)\b/i, "owner-1/name-1"],
  [/\b(date|time|since|until)\b/i, "2030-01-15"],
  [/\b(id|number)\b/i, "1234"],
];

export function wellKnownText(hint: string): string | undefined {
  return WELL_KNOWN.find(([kind]) => kind.test(hint))?.[1];
}

/** From the field's examples and default, what its description quotes, and what its words suggest. */
export function guessesFor(word: string, shapes: Shape[]): string[] {
  const guesses = shapes.flatMap(({ examples, default: usual, description = "", format = "" }) => {
    const quoted = [QUOTED, AFTER_EXAMPLE].flatMap((pattern) =>
      [...description.matchAll(pattern)].map(([, ...groups]) => groups.find(Boolean)),
    );
    const stated = [...(Array.isArray(examples) ? examples : []), usual, ...quoted].filter(
      (text) => typeof text === "string" && !MAY_NAME_A_HOST.test(text),
    );
    return [...stated, ...[format, word, description].map(wellKnownText)];
  });
  return [...new Set(guesses)].filter((guess) => typeof guess === "string");
}

/** A value that a server's error says it would take. */
export function offeredIn(error: string): string | undefined {
  return FIRST_OFFERED.exec(error)?.[1];
}

/** Those of an error's words that could be a field's name, or a plain value. */
export function wordsOf(error: string): string[] {
  return error.split(/[^\w-]+/);
}
