// What "the same behaviour" means, for the baseline, for `diff` and for a comparison of layers.
import { appendPointer, isWithin } from "../json/pointer.js";
import { isObject, type Json, mapValues, sameValue } from "../json/value.js";
import { defaultOf, fieldAt } from "../schema/fields.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import type { Change, Outcome, Tool, Trace } from "./types.js";
import { receivedValue } from "./values.js";

/** What became of one sample. */
export interface Behaviour {
  outcome: Outcome;
  /** The final arguments, where they were seen. */
  received?: Json;
  /** The layers that corrected them, in order. */
  correctedBy?: string[];
}

export type Aspect = "verdict" | "arguments" | "corrector";

/** Stands for a default that is another on each call, such as a UUID or the time. */
export const DYNAMIC = "(dynamic)";

/** Rounding past 2^53 is what parsing JSON does, in whichever layer comes first. */
export function isCorrection(change: Change): boolean {
  return change.kind !== "rounded";
}

/** Pass the tool, so that its dynamic defaults are masked. */
export function behaviourOf(trace: Trace, tool?: Tool): Behaviour {
  const { outcome } = trace;
  if (outcome !== "handled" || trace.received === undefined) return { outcome };
  const correctedBy = [...new Set(trace.changes.filter(isCorrection).map((change) => change.layer))];
  const received = steadyValue(receivedValue(trace.received), tool, trace.changes);
  return { outcome, received, correctedBy: correctedBy.length > 0 ? correctedBy : undefined };
}

/** The gravest way in which two behaviours differ. What either did not see is no difference. */
export function behaviourDifference(a: Behaviour, b: Behaviour): Aspect | undefined {
  if (a.outcome === "skipped" || b.outcome === "skipped") return undefined;
  if (a.outcome !== b.outcome) return "verdict";
  if (a.received === undefined || b.received === undefined) return undefined;
  if (!sameValue(a.received, b.received)) return "arguments";
  return sameValue(a.correctedBy, b.correctedBy) ? undefined : "corrector";
}

/** The tool's schema with its dynamic defaults masked, so that two listings of it are equal. */
export function steadySchema({ inputSchema, dynamicDefaults = [] }: Tool): Json {
  if (dynamicDefaults.length === 0) return inputSchema;
  return maskWhere(inputSchema, (at) => dynamicDefaults.includes(at));
}

const shapesByTool = new WeakMap<Tool, { advertised: Shapes; steady: Shapes }>();

/** Masks each value that came from a dynamic default: one that `changes` put in, or a copy of the advertised one. */
export function steadyValue(value: Json, tool: Tool | undefined, changes: Change[] = []): Json {
  if (!tool?.dynamicDefaults?.length) return value;
  const shapes = shapesByTool.get(tool) ?? {
    advertised: new Shapes(tool.inputSchema as Schema),
    steady: new Shapes(steadySchema(tool) as Schema),
  };
  shapesByTool.set(tool, shapes);
  const defaultAt = (root: Shapes, path: string) => defaultOf(fieldAt(root, path, value).shapes);
  const wasPutIn = (path: string) =>
    changes.some((change) => ["filled", "replaced"].includes(change.kind) && isWithin(path, change.path));
  return maskWhere(
    value,
    (path, member) =>
      defaultAt(shapes.steady, path) === DYNAMIC &&
      (wasPutIn(path) || sameValue(member, defaultAt(shapes.advertised, path))),
  );
}

/** A copy with DYNAMIC at each place that `isDynamic` picks. */
export function maskWhere(value: Json, isDynamic: (path: string, member: Json) => boolean, path = ""): Json {
  if (isDynamic(path, value)) return DYNAMIC;
  const mask = (member: Json, key: string | number) => maskWhere(member, isDynamic, appendPointer(path, key));
  if (Array.isArray(value)) return value.map(mask);
  return isObject(value) ? mapValues(value, mask) : value;
}
