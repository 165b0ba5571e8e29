import { appendPointer } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { getOwn, isObject, type Json } from "../../json/value.js";
import { policyAt } from "../../policy/scope.js";
import { receivedValue } from "../../run/values.js";
import { BASE_SCENARIO } from "../../samples/types.js";
import { defaultOf } from "../../schema/fields.js";
import { itemSchema, memberSchema, type Shapes } from "../../schema/shapes.js";
import type { Schema } from "../../schema/types.js";
import type { Rule } from "../rule.js";
import { isFilledByHandler } from "../uses/defaults.js";
import { undoRenames } from "./renames.js";
import { reachedServer } from "./seen.js";

/** Other generated samples leave out the same fields again. */
const SCENARIOS_CHECKED = new Set([undefined, BASE_SCENARIO, "missing", "valid", "empty"]);

export const defaultNotApplied: Rule<"default-not-applied"> = {
  id: "default-not-applied",
  severity: "note",
  *check(subject) {
    const { tool, traces, reference } = undoRenames(subject).subject;
    if (reference === undefined || traces.length === 0 || !reference.uses("default")) return;
    const found = new Set<string>();
    for (const trace of traces) {
      if (trace.received === undefined || !SCENARIOS_CHECKED.has(trace.scenario) || !reachedServer(trace))
        continue;
      // After a validator's output, the handler may still apply the default itself.
      if (trace.evidence !== "handler") continue;
      const received = receivedValue(trace.received);
      for (const [path, value] of unfilled(reference.shapes, reference.schema, received, "")) {
        if (found.has(path) || (tool.policy && policyAt(tool.policy, path).onMissing === "keep")) continue;
        found.add(path);
        if (!isFilledByHandler(subject, path))
          yield { trace, path, facts: { default: stringifyExact(value) } };
      }
    }
  },
};

/** The defaults that `value` lacks. A null default means no more than absence does. */
function* unfilled(shapes: Shapes, schema: Schema, value: Json, path: string): Iterable<[string, Json]> {
  if (typeof value !== "object" || value === null) return;
  const [shape, ...others] = shapes.fitting(schema, value);
  if (shape === undefined || others.length > 0) return;
  for (const [key, member] of Object.entries(value)) {
    if (typeof member !== "object") continue;
    const inner = isObject(value) ? memberSchema(shape, key) : itemSchema(shape, Number(key));
    yield* unfilled(shapes, inner ?? true, member, appendPointer(path, key));
  }
  if (!isObject(value)) return;
  for (const [key, property] of Object.entries(shape.properties ?? {})) {
    const advertised = getOwn(value, key) === undefined ? defaultOf(shapes.of(property)) : undefined;
    if (advertised !== undefined && advertised !== null) yield [appendPointer(path, key), advertised];
  }
}
