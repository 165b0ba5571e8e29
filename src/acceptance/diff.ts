import { differences } from "../json/changes.js";
import { valueAt } from "../json/pointer.js";
import { stringifyExact, tryParseExact } from "../json/text.js";
import { sameValue } from "../json/value.js";
import { type LayerMove, layerMoves } from "../layers/moves.js";
import { withMaskedPaths } from "../privacy/masked-paths.js";
import { DIRECT, FORMAT_VERSION, type Outcome, type Run, type Tool, type Trace } from "../run/types.js";
import type { Verdict } from "../run/verdict.js";
import { changesBetween, type Impact, type Listing, type ListingChange } from "../schema/compatibility.js";
import {
  type Aspect,
  type Behaviour,
  behaviourDifference,
  behavioursIn,
  correctorsOf,
  isCorrection,
  sameCorrectors,
  steadySchema,
  steadyValue,
} from "../trace/behaviour.js";
import {
  type Outgoing,
  type OutgoingChange,
  outgoingChanges,
  outgoingIn,
  usesUnseen,
} from "../trace/outgoing.js";

/** What differs between two runs. `argproof diff --format json` prints it. */
export interface RunDiff {
  formatVersion: typeof FORMAT_VERSION;
  kind: "diff";
  /** `failed` where something differs; `incomplete` where nothing does, but not all was seen. */
  verdict: Verdict;
  /** Where each run went through a layer that the other did not: those two, which were compared. */
  swapped?: { before: string; after: string };
  layers: LayerMove[];
  tools: ToolMove[];
  /** How many samples both runs saw to the same depth. */
  compared: number;
  /** How many uses only one of the runs saw. */
  usesNotCompared: number;
  samples: SampleMove[];
}

export interface ToolMove {
  tool: string;
  /** `described`: only its description or annotations differ. `skipped`: one of the runs sent it no call. */
  change: "added" | "removed" | "schema" | "described" | "skipped";
  /** The gravest of `changes`, for a caller who wrote for the first run. */
  impact?: Impact;
  changes?: ListingChange[];
  /** Pointers into the schema. */
  paths?: string[];
}

export interface SampleMove {
  sample: string;
  tool: string;
  via?: string;
  principal?: string;
  /** `unseen`: only one of the runs saw what became of it. */
  change: Aspect | OutgoingChange["aspect"] | "added" | "removed" | "unseen";
  before?: SampleResult;
  after?: SampleResult;
  /** For `use` and `actions`: what went out in each run. */
  out?: Omit<OutgoingChange, "aspect">[];
}

/** What became of a sample in one run. */
export interface SampleResult {
  made?: string;
  outcome: Outcome;
  received?: string;
  correctedBy?: string[];
  /** `correctedBy`, with the server's stages where they were seen. */
  correctors?: string[];
}

type Seen = { trace: Trace; tool?: Tool; behaviour: Behaviour; outgoing: Outgoing };

/** Stands for both of two layers that are compared with each other. */
const SWAPPED = "(swapped)";

export function diffRuns(older: Run, newer: Run, { ignoreVersions = false } = {}): RunDiff {
  const runs = [older, newer].map((run) => withPlainLayerIds(withMaskedPaths(run))) as [Run, Run];
  const swapped = swappedLayers(...runs);
  const [before, after] = swapped
    ? [
        renamed(runs[0], new Map([[swapped.before, SWAPPED]])),
        renamed(runs[1], new Map([[swapped.after, SWAPPED]])),
      ]
    : runs;
  const [was, is] = [tracesByKey(before), tracesByKey(after)];
  // Some samples are made only once a handler has run, so a run in another mode may lack them.
  const inAnotherMode = toolsInAnotherMode(before, after);
  const isOfOneMode = ({ trace }: Seen) => trace.origin === "generated" && inAnotherMode.has(trace.tool);
  const samples: SampleMove[] = [];
  let [compared, usesNotCompared] = [0, 0];
  for (const key of new Set([...is.keys(), ...was.keys()])) {
    const [a, b] = [was.get(key), is.get(key)];
    const atEntry =
      a && b ? changeBetween(a, b) : isOfOneMode((a ?? b) as Seen) ? "unseen" : a ? "removed" : "added";
    const isSameCall = a && b && [undefined, "unseen"].includes(atEntry) && sameValue(madeOf(a), madeOf(b));
    const out = isSameCall ? outgoingChanges(a.outgoing, b.outgoing) : [];
    if (isSameCall)
      usesNotCompared += usesUnseen(a.outgoing, b.outgoing) + usesUnseen(b.outgoing, a.outgoing);
    const change = out[0]?.aspect ?? atEntry;
    if (a && b && change !== "unseen") compared++;
    if (change === undefined) continue;
    const { sample, tool, via, principal } = ((b ?? a) as Seen).trace;
    samples.push({
      sample,
      tool,
      via: via === DIRECT ? undefined : via === SWAPPED ? `${swapped?.before} → ${swapped?.after}` : via,
      principal,
      change,
      before: a && resultOf(a, swapped?.before),
      after: b && resultOf(b, swapped?.after),
      out: out.length > 0 ? out.map(({ path, before, after }) => ({ path, before, after })) : undefined,
    });
  }
  const layers = layerMoves(before.layers, after.layers).filter(({ layer }) => layer !== SWAPPED);
  const tools = toolMoves(before, after);
  const changes = [...tools, ...samples].map(({ change }) => change);
  const differs =
    changes.some((change) => change !== "unseen" && change !== "skipped") ||
    (layers.length > 0 && !ignoreVersions);
  const verdict = differs ? "failed" : changes.length > 0 ? "incomplete" : "passed";
  return {
    formatVersion: FORMAT_VERSION,
    kind: "diff",
    verdict,
    swapped,
    layers,
    tools,
    compared,
    usesNotCompared,
    samples,
  };
}

function swappedLayers(before: Run, after: Run): RunDiff["swapped"] {
  const onlyIn = ({ layers }: Run, other: Run) =>
    layers.filter(({ id, kind }) => kind !== "server" && !other.layers.some((layer) => layer.id === id));
  const [[gone, ...moreGone], [come, ...moreCome]] = [onlyIn(before, after), onlyIn(after, before)];
  const isOneForOne = gone && come && gone.kind === come.kind && moreGone.length + moreCome.length === 0;
  return isOneForOne ? { before: gone.id, after: come.id } : undefined;
}

/** `mastra@1.0.0` in one run and `mastra@2.11.0` in the other are one layer whose version changed. */
function withPlainLayerIds(run: Run): Run {
  const plain = (id: string) => id.replace(/(?<=\w)@[^@/:]+/, "");
  const isAlone = (id: string) => run.layers.filter((layer) => plain(layer.id) === plain(id)).length === 1;
  const names = new Map(
    run.layers.flatMap(({ id }) => (plain(id) !== id && isAlone(id) ? [[id, plain(id)] as const] : [])),
  );
  return names.size === 0 ? run : renamed(run, names);
}

function renamed(run: Run, names: Map<string, string>): Run {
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
  const outgoingOf = outgoingIn({ tools, traces });
  return new Map(
    traces.map((trace) => [
      JSON.stringify([trace.tool, trace.sample, trace.via, trace.principal]),
      { trace, tool: byName.get(trace.tool), behaviour: behaviourOf(trace), outgoing: outgoingOf(trace) },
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
  return sameCorrectors(was, is) ? undefined : "corrector";
}

function toolsInAnotherMode(before: Run, after: Run): Set<string> {
  const modes = new Map(before.tools.map(({ name, mode }) => [name, mode]));
  return new Set(
    after.tools.filter(({ name, mode }) => (modes.get(name) ?? mode) !== mode).map(({ name }) => name),
  );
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

function resultOf({ trace, behaviour }: Seen, swapped = SWAPPED): SampleResult {
  const { outcome, received, correctedBy, correctedIn } = behaviour;
  const named = (layer: string) => (layer === SWAPPED ? swapped : layer);
  return {
    made: trace.made,
    outcome,
    received: received === undefined ? undefined : stringifyExact(received),
    correctedBy: correctedBy?.map(named),
    correctors: correctedIn && correctorsOf(behaviour).map(named),
  };
}

function toolMoves(before: Run, after: Run): ToolMove[] {
  const [was, is] = [before, after].map((run) => new Map(run.tools.map((tool) => [tool.name, tool]))) as [
    Map<string, Tool>,
    Map<string, Tool>,
  ];
  const isSkipped = (run: Run, tool: Tool) => run.kind === "audit" && tool.mode === "skipped";
  // argproof 0.1 kept no annotations.
  const hasAnnotations = [before, after].every(({ argproof }) => !argproof.startsWith("0.1."));
  const listingOf = (tool: Tool): Listing => ({
    inputSchema: steadySchema(tool),
    description: tool.description,
    annotations: hasAnnotations ? tool.annotations : undefined,
  });
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((tool): ToolMove[] => {
    const [a, b] = [was.get(tool), is.get(tool)];
    if (!a || !b) return [{ tool, change: a ? "removed" : "added", impact: a ? "breaking" : "safe" }];
    const paths = differences(steadySchema(a), steadySchema(b)).map(({ path }) => path);
    const changes = changesBetween(listingOf(a), listingOf(b));
    const sorted = { impact: changes[0]?.impact, changes };
    if (paths.length > 0) return [{ tool, change: "schema", paths, ...sorted }];
    if (changes.length > 0) return [{ tool, change: "described", ...sorted }];
    return isSkipped(before, a) || isSkipped(after, b) ? [{ tool, change: "skipped" }] : [];
  });
}
