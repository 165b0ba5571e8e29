import { attempt } from "../common/attempt.js";

/**
 * JSON Schema asks for Unicode patterns, but real schemas have escapes such as `\-` that only the
 * older syntax takes. Undefined where neither does.
 */
export function compilePattern(pattern: string): RegExp | undefined {
  return tryRegExp(pattern, "u") ?? tryRegExp(pattern, "");
}

/** The same pattern in Unicode syntax, for where the `u` flag is not ours to leave out. */
export function unicodePattern(pattern: string): string | undefined {
  if (tryRegExp(pattern, "u")) return pattern;
  const escaped = pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\.|\{\d+,?\d*\}|[{}\]]/gs, (token) => {
    if (token.length === 1) return `\\${token}`;
    return token.replace(
      /(\\[dsw])-(?!\])|(?<!^\[\^?)-(\\[dsw])|\\(.)/gis,
      (whole, before, after, character) => {
        if (character === undefined) return `${before ?? ""}\\x2d${after ?? ""}`;
        return /[a-z\d]/i.test(character) ? whole : `\\u{${character.codePointAt(0).toString(16)}}`;
      },
    );
  });
  return tryRegExp(pattern, "") && tryRegExp(escaped, "u") ? escaped : undefined;
}

function tryRegExp(pattern: string, flags: string): RegExp | undefined {
  return attempt(() => new RegExp(pattern, flags));
}
