import { differences } from "../json/changes.js";
import { valueAt } from "../json/pointer.js";
import { stringifyExact, tryParseExact } from "../json/text.js";
import { sameValue } from "../json/value.js";
import { type LayerMove, layerMoves } from "../layers/moves.js";
import { withMaskedPaths } from "../privacy/masked-paths.js";
import { DIRECT, FORMAT_VERSION, type Outcome, type Run, type Tool, type Trace } from "../run/types.js";
import type { Verdict } from "../run/verdict.js";
import {
  type Aspect,
  type Behaviour,
  behaviourDifference,
  behavioursIn,
  isCorrection,
  steadySchema,
  steadyValue,
} from "../trace/behaviour.js";

/** What differs between two runs. `argproof diff --format json` prints it. */
export interface RunDiff {
  formatVersion: typeof FORMAT_VERSION;
  kind: "diff";
  /** `failed` where something differs; `incomplete` where nothing does, but not all was seen. */
  verdict: Verdict;
  layers: LayerMove[];
  tools: ToolMove[];
  /** How many samples both runs saw to the same depth. */
  compared: number;
  samples: SampleMove[];
}

export interface ToolMove {
  tool: string;
  /** `skipped`: one of the runs sent it no call. */
  change: "added" | "removed" | "schema" | "skipped";
  /** Pointers into the schema. */
  paths?: string[];
}

export interface SampleMove {
  sample: string;
  tool: string;
  via?: string;
  principal?: string;
  /** `unseen`: only one of the runs saw what became of it. */
  change: Aspect | "added" | "removed" | "unseen";
  before?: SampleResult;
  after?: SampleResult;
}

/** What became of a sample in one run. */
export interface SampleResult {
  made?: string;
  outcome: Outcome;
  received?: string;
  correctedBy?: string[];
}

type Seen = { trace: Trace; tool?: Tool; behaviour: Behaviour };

export function diffRuns(older: Run, newer: Run, { ignoreVersions = false } = {}): RunDiff {
  const [before, after] = [
    withPlainLayerIds(withMaskedPaths(older)),
    withPlainLayerIds(withMaskedPaths(newer)),
  ];
  const [was, is] = [tracesByKey(before), tracesByKey(after)];
  const samples: SampleMove[] = [];
  let compared = 0;
  for (const key of new Set([...is.keys(), ...was.keys()])) {
    const [a, b] = [was.get(key), is.get(key)];
    const change = a && b ? changeBetween(a, b) : a ? "removed" : "added";
    if (a && b && change !== "unseen") compared++;
    if (change === undefined) continue;
    const { sample, tool, via, principal } = ((b ?? a) as Seen).trace;
    samples.push({
      sample,
      tool,
      via: via === DIRECT ? undefined : via,
      principal,
      change,
      before: a && resultOf(a),
      after: b && resultOf(b),
    });
  }
  const layers = layerMoves(before.layers, after.layers);
  const tools = toolMoves(before, after);
  const changes = [...tools, ...samples].map(({ change }) => change);
  const differs =
    changes.some((change) => change !== "unseen" && change !== "skipped") ||
    (layers.length > 0 && !ignoreVersions);
  const verdict = differs ? "failed" : changes.length > 0 ? "incomplete" : "passed";
  return { formatVersion: FORMAT_VERSION, kind: "diff", verdict, layers, tools, compared, samples };
}

/** `mastra@1.0.0` in one run and `mastra@2.11.0` in the other are one layer whose version changed. */
function withPlainLayerIds(run: Run): Run {
  const plain = (id: string) => id.replace(/(?<=\w)@[^@/:]+/, "");
  const isAlone = (id: string) => run.layers.filter((layer) => plain(layer.id) === plain(id)).length === 1;
  const names = new Map(
    run.layers.flatMap(({ id }) => (plain(id) !== id && isAlone(id) ? [[id, plain(id)] as const] : [])),
  );
  if (names.size === 0) return run;
  const rename = (id: string) => names.get(id) ?? id;
  return {
    ...run,
    layers: run.layers.map((layer) => ({ ...layer, id: rename(layer.id) })),
    traces: run.traces.map((trace) => ({
      ...trace,
      via: rename(trace.via),
      changes: trace.changes.map((change) => ({ ...change, layer: rename(change.layer) })),
    })),
  };
}

function tracesByKey({ tools, traces }: Run): Map<string, Seen> {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const behaviourOf = behavioursIn({ tools, traces });
  return new Map(
    traces.map((trace) => [
      JSON.stringify([trace.tool, trace.sample, trace.via, trace.principal]),
      { trace, tool: byName.get(trace.tool), behaviour: behaviourOf(trace) },
    ]),
  );
}

function changeBetween(a: Seen, b: Seen): SampleMove["change"] | undefined {
  const [was, is] = [a.behaviour, b.behaviour];
  if (was.outcome === "skipped" || is.outcome === "skipped") return "unseen";
  const aspect = behaviourDifference(was, is);
  if (aspect === undefined)
    return (was.received === undefined) === (is.received === undefined) ? undefined : "unseen";
  if (aspect !== "arguments" || sameValue(madeOf(a), madeOf(b))) return aspect;
  // A new schema gives a sample of the same id other values. Then it counts what was done to them.
  if (!sameValue(correctionsOf(a), correctionsOf(b))) return "arguments";
  return sameValue(was.correctedBy, is.correctedBy) ? undefined : "corrector";
}

function madeOf({ trace: { made = "{}" }, tool }: Seen) {
  return steadyValue(tryParseExact(made) ?? made, tool);
}

function correctionsOf({ trace, behaviour: { received } }: Seen): string[] {
  return trace.changes
    .filter(isCorrection)
    .map(
      ({ path, kind }) =>
        `${path} ${kind} ${kind === "filled" ? stringifyExact(valueAt(received, path) ?? null) : ""}`,
    )
    .sort();
}

function resultOf({ trace, behaviour: { outcome, received, correctedBy } }: Seen): SampleResult {
  return {
    made: trace.made,
    outcome,
    received: received === undefined ? undefined : stringifyExact(received),
    correctedBy,
  };
}

function toolMoves(before: Run, after: Run): ToolMove[] {
  const [was, is] = [before, after].map((run) => new Map(run.tools.map((tool) => [tool.name, tool]))) as [
    Map<string, Tool>,
    Map<string, Tool>,
  ];
  const isSkipped = (run: Run, tool: Tool) => run.kind === "audit" && tool.mode === "skipped";
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((tool): ToolMove[] => {
    const [a, b] = [was.get(tool), is.get(tool)];
    if (!a || !b) return [{ tool, change: a ? "removed" : "added" }];
    const paths = differences(steadySchema(a), steadySchema(b)).map(({ path }) => path);
    if (paths.length > 0) return [{ tool, change: "schema", paths }];
    return isSkipped(before, a) || isSkipped(after, b) ? [{ tool, change: "skipped" }] : [];
  });
}
