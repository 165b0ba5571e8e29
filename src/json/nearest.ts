import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 200;

const letters = (name: string) => name.toLowerCase().replace(/[\s_.-]/g, "");

/** The known name that `name` was most likely meant to be, if any is close. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = letters(name);
  let nearest: string | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const spelled = letters(candidate);
    const edits = distance(typed, spelled);
    const isPart =
      Math.min(typed.length, spelled.length) >= 3 && (spelled.includes(typed) || typed.includes(spelled));
    const isClose = edits <= Math.max(typed.length > 3 ? 2 : 1, spelled.length / 3) && edits < spelled.length;
    if ((isClose || isPart) && edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest;
}

/** A sentence to end an error message with, or nothing. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const nearest = nearestName(name, known);
  return nearest === undefined ? "" : ` Did you mean ${JSON.stringify(nearest)}?`;
}

/** Whether two names differ only in their style, as `dryRun` and `dry_run` do. */
export function haveSameLetters(a: string, b: string): boolean {
  return letters(a) === letters(b);
}
