import { groupBy } from "../common/group.js";
import { oncePer } from "../common/once.js";
import { appendPointer, lastKey, parentPointer } from "../json/pointer.js";
import { sentValue } from "../run/values.js";
import { misspell } from "../samples/names.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";
import type { Shape } from "../schema/shapes.js";
import type { Hit } from "./rule.js";

const byMisspelling = oncePer(({ properties = {} }: Shape) => groupBy(Object.keys(properties), misspell));

/** No author has a key that a sample made up, so a hit on one moves to the field that it misspells, or to its object. */
export function onRealField<Facts>(hit: Hit<Facts>, reference: Reference | undefined): Hit<Facts> {
  const { trace, path: key } = hit;
  if (key === undefined || key !== trace?.path || reference === undefined) return hit;
  if (trace.scenario === "unknown-key") return { ...hit, key, path: parentPointer(key) };
  if (trace.scenario !== "misspelled") return hit;
  const meant = fieldAt(reference.shapes, key, sentValue(trace.made))
    .parents.map((parent) => byMisspelling(parent).get(lastKey(key))?.[0])
    .find((name) => name !== undefined);
  return {
    ...hit,
    key,
    path: meant === undefined ? parentPointer(key) : appendPointer(parentPointer(key), meant),
  };
}
