// The patterns that a contract uses to name actions, such as "GET /orders/*".
import type { Effect } from "../run/types.js";

const REQUEST =
  /^(?:(?<method>[A-Z]+)(?: +|$))?(?<origin>https?:\/\/[^/?]+)?(?<path>\/[^?]*)?(?:\?(?<query>.*))?$/s;

/**
 * For a request, a pattern is `[METHOD] [ORIGIN]/PATH[?QUERY]`. In the path, `*` stays within a segment and `**`
 * spans several. The request may have more query parameters than the pattern, in any order.
 * For any other action, the pattern is the whole line, where `*` is any text.
 */
export function matchesAction(pattern: string, { kind, target }: Pick<Effect, "kind" | "target">): boolean {
  if (kind !== "http") return matchesGlob(pattern, target);
  const [wanted, made] = [pattern, target].map((text) => REQUEST.exec(text.trim())?.groups);
  if (!wanted || !made) return false;
  const query = new URLSearchParams(made.query);
  return (
    (wanted.method === undefined || wanted.method === made.method) &&
    (wanted.origin === undefined ||
      matchesGlob(wanted.origin.toLowerCase(), made.origin?.toLowerCase() ?? "")) &&
    (wanted.path === undefined || matchesPath(wanted.path, made.path ?? "/")) &&
    [...new URLSearchParams(wanted.query)].every(([name, glob]) =>
      query.getAll(name).some((value) => matchesGlob(glob, value)),
    )
  );
}

/** Segments are decoded after the split, so that an escaped slash is not taken for a real one. */
function matchesPath(pattern: string, path: string): boolean {
  const segmentsOf = (text: string) => text.split("/").map(decoded);
  return matchesSequence(segmentsOf(pattern), segmentsOf(path), "**", matchesGlob);
}

function matchesGlob(glob: string, text: string): boolean {
  return matchesSequence(glob, text, "*", (a, b) => a === b);
}

/** Goes back only to the latest wildcard. A regular expression could take exponential time on a long line. */
function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  matches: (wanted: string, item: string) => boolean,
): boolean {
  let position = 0;
  let retry: { position: number; index: number } | undefined;
  for (let index = 0; index < items.length || position < pattern.length; ) {
    const [wanted, item] = [pattern[position], items[index]];
    if (wanted === wildcard) retry = { position: ++position, index };
    else if (wanted !== undefined && item !== undefined && matches(wanted, item)) {
      position++;
      index++;
    } else if (retry && retry.index < items.length) [position, index] = [retry.position, ++retry.index];
    else return false;
  }
  return true;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
