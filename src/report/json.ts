import { printable } from "../common/printable.js";
import { stringifyExact } from "../json/text.js";
import { isObject, isTooDeep, type Json, MAX_DEPTH } from "../json/value.js";
import type { Run } from "../run/types.js";

/** Room for the deepest schema that is judged, inside the run's own members. */
const DEEPEST = MAX_DEPTH + 10;

/** The run, with a line for each tool, trace and finding: it reads, greps and diffs well, and streams. */
export function* renderJson(run: Run): Iterable<string> {
  let separator = "{\n";
  for (const [key, value] of Object.entries(run)) {
    if (value === undefined) continue;
    yield `${separator}  ${JSON.stringify(key)}: `;
    separator = ",\n";
    if (!Array.isArray(value) || value.length === 0) {
      yield jsonText(value);
      continue;
    }
    // A trace has a server's values only as text, so it needs no checks.
    const spell = key === "traces" ? (trace: unknown) => printable(JSON.stringify(trace)) : jsonText;
    for (const [index, item] of value.entries()) yield `${index === 0 ? "[" : ","}\n    ${spell(item)}`;
    yield "\n  ]";
  }
  yield "\n}\n";
}

/** JSON on one line, of a value that may contain bigints or nest without end, and that a terminal won't act on. */
export function jsonText(value: unknown): string {
  return printable(stringifyExact(isTooDeep(value, DEEPEST) ? storable(value, DEEPEST) : (value as Json)));
}

function storable(value: unknown, levelsLeft: number): Json {
  if (!Array.isArray(value) && !isObject(value)) return value as Json;
  if (levelsLeft === 0) return { $argproof: "too-deep" };
  if (Array.isArray(value)) return value.map((item) => storable(item, levelsLeft - 1));
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([key, member]) => [key, storable(member, levelsLeft - 1)]));
}
