// What "the same behaviour" means, for the baseline, for `diff` and for a comparison of layers.

import { groupBy } from "../common/group.js";
import { oncePer } from "../common/once.js";
import { appendPointer, isWithin } from "../json/pointer.js";
import { isObject, type Json, mapValues, sameValue } from "../json/value.js";
import { MASK, MASKED_JSON } from "../privacy/secrets.js";
import {
  type Change,
  type CorrectingStage,
  type Outcome,
  type Run,
  SERVER_LAYER,
  type Tool,
  type Trace,
} from "../run/types.js";
import { receivedValue } from "../run/values.js";
import { defaultOf, fieldAt } from "../schema/fields.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";

/** What became of one sample. */
export interface Behaviour {
  outcome: Outcome;
  /** The final arguments, where they were seen. */
  received?: Json;
  /** The layers that corrected them, in order. */
  correctedBy?: string[];
  /** The parts of the server that did, where that was seen of each correction. */
  correctedIn?: CorrectingStage[];
}

export type Aspect = "verdict" | "arguments" | "corrector";

/** Stands for a default that is another on each call, such as a UUID or the time. */
export const DYNAMIC = "(dynamic)";

/** Rounding past 2^53 is what parsing JSON does, in whichever layer comes first. */
export function isCorrection(change: Change): boolean {
  return change.kind !== "rounded";
}

/** Pass the tool, so that its dynamic defaults are masked, and `unsteady` for those that it doesn't advertise. */
export function behaviourOf(trace: Trace, tool?: Tool, unsteady?: Set<string>): Behaviour {
  const { outcome, changes } = trace;
  if (outcome !== "handled" || trace.received === undefined) return { outcome };
  const corrections = changes.filter(isCorrection);
  const correctedBy = [...new Set(corrections.map((change) => change.layer))];
  const standIns = new Map<string, string>();
  for (const { path, kind, after } of corrections) {
    if (unsteady?.has(path) && kind !== "converted") standIns.set(path, DYNAMIC);
    // A mask hides the value, and must not hide that it was changed.
    else if (trace.masked?.includes(path) && after === MASKED_JSON) standIns.set(path, `${MASK} (${kind})`);
  }
  const steady = steadyValue(receivedValue(trace.received), tool, changes);
  const received = standIns.size === 0 ? steady : replaceWhere(steady, (path) => standIns.get(path));
  return {
    outcome,
    received,
    correctedBy: correctedBy.length > 0 ? correctedBy : undefined,
    correctedIn: stagesOf(corrections),
  };
}

function stagesOf(corrections: Change[]): CorrectingStage[] | undefined {
  const stages = new Set(corrections.filter(({ layer }) => layer === SERVER_LAYER).map(({ stage }) => stage));
  return stages.size === 0 || stages.has(undefined) ? undefined : ([...stages].sort() as CorrectingStage[]);
}

/** Who corrected it, with the server's stages in place of "server" where they are known. */
export function correctorsOf({ correctedBy = [], correctedIn }: Behaviour): string[] {
  return correctedBy.flatMap((layer) => (layer === SERVER_LAYER && correctedIn) || layer);
}

/** Reads the behaviour of any trace of the run, with all that the run shows to be dynamic masked. */
export function behavioursIn({ tools, traces }: Pick<Run, "tools" | "traces">): (trace: Trace) => Behaviour {
  const byTool = groupBy(traces, (trace) => trace.tool);
  const known = new Map(
    tools.map((tool) => [tool.name, { tool, unsteady: unsteadyPaths(tool, byTool.get(tool.name) ?? []) }]),
  );
  return (trace) => {
    const { tool, unsteady } = known.get(trace.tool) ?? {};
    return behaviourOf(trace, tool, unsteady);
  };
}

/** Where one layer put in one value for one sample and another for the next: a dynamic default that is not advertised. */
export function unsteadyPaths(tool: Tool, traces: Trace[]): Set<string> {
  const first = new Map<string, string | undefined>();
  const varying = new Map<string, Trace>();
  for (const trace of traces) {
    for (const { kind, path, after, layer } of trace.changes) {
      if (kind !== "filled" && kind !== "added") continue;
      const key = `${layer}\n${path}`;
      if (!first.has(key)) first.set(key, after);
      else if (first.get(key) !== after) varying.set(path, trace);
    }
  }
  // Each branch of a union may advertise a steady default of its own. A schema that gave no verdict may be unreadable.
  const isHidden = ([path, { valid, received = "{}" }]: [string, Trace]) =>
    valid === undefined ||
    defaultOf(fieldAt(shapesOf(tool).advertised, path, receivedValue(received)).shapes) === undefined;
  return new Set([...varying].filter(isHidden).map(([path]) => path));
}

/** The gravest way in which two behaviours differ. What either did not see is no difference. */
export function behaviourDifference(a: Behaviour, b: Behaviour): Aspect | undefined {
  if (a.outcome === "skipped" || b.outcome === "skipped") return undefined;
  if (a.outcome !== b.outcome) return "verdict";
  if (a.received === undefined || b.received === undefined) return undefined;
  if (!sameValue(a.received, b.received)) return "arguments";
  return sameCorrectors(a, b) ? undefined : "corrector";
}

export function sameCorrectors(a: Behaviour, b: Behaviour): boolean {
  const sameStages = !a.correctedIn || !b.correctedIn || sameValue(a.correctedIn, b.correctedIn);
  return sameStages && sameValue(a.correctedBy, b.correctedBy);
}

/** The tool's schema with its dynamic defaults masked, so that two listings of it are equal. */
export function steadySchema({ inputSchema, dynamicDefaults = [] }: Tool): Json {
  if (dynamicDefaults.length === 0) return inputSchema;
  return maskWhere(inputSchema, (at) => dynamicDefaults.includes(at));
}

export const shapesOf = oncePer((tool: Tool) => ({
  advertised: new Shapes(tool.inputSchema as Schema),
  steady: new Shapes(steadySchema(tool) as Schema),
}));

/** Masks each value that came from a dynamic default: one that `changes` put in, or a copy of the advertised one. */
export function steadyValue(value: Json, tool: Tool | undefined, changes: Change[] = []): Json {
  if (!tool?.dynamicDefaults?.length) return value;
  const shapes = shapesOf(tool);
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
export function maskWhere(value: Json, isDynamic: (path: string, member: Json) => boolean): Json {
  return replaceWhere(value, (path, member) => (isDynamic(path, member) ? DYNAMIC : undefined));
}

function replaceWhere(
  value: Json,
  standIn: (path: string, member: Json) => string | undefined,
  path = "",
): Json {
  const text = standIn(path, value);
  if (text !== undefined) return text;
  const replace = (member: Json, key: string | number) =>
    replaceWhere(member, standIn, appendPointer(path, key));
  if (Array.isArray(value)) return value.map(replace);
  return isObject(value) ? mapValues(value, replace) : value;
}
