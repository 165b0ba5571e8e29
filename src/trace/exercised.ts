import { parentPointer, valueAt } from "../json/pointer.js";
import type { Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";

/** These vary a key that the schema lacks. */
const NOT_A_FIELD = new Set(["unknown-key", "misspelled"]);

/**
 * The fields that were in no call that the tool took. Their samples were all turned away, perhaps for
 * another member beside them, so the rejections say nothing about them.
 */
export function unexercisedFields(traces: Trace[]): string[] {
  const fields = new Set<string>();
  const exercised = new Set<string>();
  const taken = traces.filter(({ outcome }) => outcome === "handled");
  for (const { origin, path, scenario = "" } of traces)
    if (origin === "generated" && path && !NOT_A_FIELD.has(scenario)) fields.add(path);
  for (const { path, made } of taken) {
    if (!path || exercised.has(path) || valueAt(sentValue(made), path) === undefined) continue;
    for (let at = path; at !== ""; at = parentPointer(at)) exercised.add(at);
  }
  const left = [...fields].filter((path) => !exercised.has(path));
  if (left.length === 0) return [];
  // A field may also have come along in the base, or in the sample of the object around it.
  const carriers = taken.filter(({ valid }) => valid).map(({ made }) => sentValue(made));
  return left.filter((path) => carriers.every((sent) => valueAt(sent, path) === undefined));
}
