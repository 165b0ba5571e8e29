// What a run's samples did, cut down to what is the same on every machine and every day.
import { homedir } from "node:os";
import { groupBy } from "../common/group.js";
import { tryParseExact } from "../json/text.js";
import { getOwn, type Json, mapValues } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import { DIRECT, type Layer, type Run, type Tool, type Trace } from "../run/types.js";
import { type Behaviour, behavioursIn, steadySchema, steadyValue } from "../trace/behaviour.js";
import { policyFor } from "./policy.js";
import { portableValues } from "./portable.js";

export const BASELINE_VERSION = 1;

export interface Baseline {
  formatVersion: typeof BASELINE_VERSION;
  layers: RecordedLayer[];
  tools: Record<string, RecordedTool>;
}

type RecordedLayer = Pick<Layer, "id" | "versions" | "protocol" | "options">;

export interface RecordedTool {
  inputSchema: Json;
  agreedPolicy?: Policy;
  publishedPolicy?: Policy;
  traces: RecordedTrace[];
}

export interface RecordedTrace extends Behaviour {
  sample: string;
  /** Absent where it went directly. */
  via?: string;
  made?: Json;
}

/** How many parts of a runtime's version name its release line. The rest moves with every CI image. */
export const RUNTIME_PARTS: Record<string, number> = { node: 1, bun: 1, deno: 1, python: 2 };

export const traceKey = ({ sample, via = DIRECT }: { sample: string; via?: string }) => `${sample}\n${via}`;

/** `folder` is the contract's. Samples from a file are no part of what was agreed, and are left out. */
export function baselineOf(run: Run, folder: string): Baseline {
  const kept = run.traces.filter(({ origin, outcome }) => origin !== "given" && outcome !== "skipped");
  const tracesByTool = groupBy(kept, (trace) => trace.tool);
  const portable = portableValues(folder, homedir());
  const behaviourOf = behavioursIn(run);
  const recordTrace = (trace: Trace, tool: Tool): RecordedTrace => {
    const { outcome, received, correctedBy } = behaviourOf(trace);
    const made = trace.made === undefined ? undefined : (tryParseExact(trace.made) ?? trace.made);
    return {
      sample: trace.sample,
      via: trace.via === DIRECT ? undefined : trace.via,
      made: made === undefined ? undefined : portable(steadyValue(made, tool)),
      outcome,
      received: received === undefined ? undefined : portable(received),
      correctedBy,
    };
  };
  const record = (tool: Tool): RecordedTool => ({
    inputSchema: portable(steadySchema(tool)),
    agreedPolicy: run.contract && policyFor(run.contract, tool.name),
    publishedPolicy: tool.policy,
    traces: (tracesByTool.get(tool.name) ?? []).map((trace) => recordTrace(trace, tool)),
  });
  return {
    formatVersion: BASELINE_VERSION,
    layers: run.layers.map((layer) => recordLayer(layer, run)),
    tools: Object.fromEntries(run.tools.map((tool) => [tool.name, record(tool)])),
  };
}

function recordLayer({ id, kind, versions, protocol, options }: Layer, { source }: Run): RecordedLayer {
  // Where nothing inside a server shows, the version that it gives itself is all there is to go by.
  const isOpaque = kind === "server" && Object.keys(versions).length === 0;
  const known = isOpaque && source.version ? { [source.name ?? id]: source.version } : versions;
  const steady = (version: string, name: string) => version.split(".", getOwn(RUNTIME_PARTS, name)).join(".");
  return { id, versions: mapValues(known, steady), protocol, options };
}

/** `fresh`, with whatever it had no chance to see kept from `old`. */
export function updatedBaseline(old: Baseline, fresh: Baseline, run: Run, partial: boolean): Baseline {
  const skipped = new Set(run.traces.filter((trace) => trace.outcome === "skipped").map(traceKey));
  const unchecked = new Set(run.tools.filter(isUnchecked).map((tool) => tool.name));
  const tools = mapValues(fresh.tools, (tool, name) => {
    const seen = new Set(tool.traces.map(traceKey));
    const keepsAll = partial || unchecked.has(name);
    const kept = (getOwn(old.tools, name)?.traces ?? []).filter(
      (trace) => !seen.has(traceKey(trace)) && (keepsAll || skipped.has(traceKey(trace))),
    );
    return { ...tool, traces: tool.traces.concat(kept) };
  });
  if (!partial) return { ...fresh, tools };
  // The other tools were recorded under the old versions, so those stay.
  const added = fresh.layers.filter((layer) => !old.layers.some(({ id }) => id === layer.id));
  return { ...fresh, layers: [...old.layers, ...added], tools: { ...old.tools, ...tools } };
}

export function isUnchecked(tool: Tool): boolean {
  return tool.mode === "skipped" || tool.inconclusive === true;
}
