// What a run's samples did, cut down to what is the same on every machine and every day.
import { homedir } from "node:os";
import { groupBy } from "../common/group.js";
import { tryParseExact } from "../json/text.js";
import { getOwn, type Json, mapValues, sameValue } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import { DIRECT, type Layer, type Run, type Tool, type Trace } from "../run/types.js";
import {
  type Behaviour,
  behaviourDifference,
  behavioursIn,
  steadySchema,
  steadyValue,
} from "../trace/behaviour.js";
import { type Outgoing, outgoingIn } from "../trace/outgoing.js";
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
  description?: string;
  /** Absent only in a baseline of argproof 0.1, which kept no description either. */
  annotations?: Json;
  agreedPolicy?: Policy;
  publishedPolicy?: Policy;
  traces: RecordedTrace[];
}

export interface RecordedTrace extends Behaviour, Outgoing {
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
  const outgoingOf = outgoingIn(run);
  const recordTrace = (trace: Trace, tool: Tool): RecordedTrace => {
    const { outcome, received, correctedBy, correctedIn } = behaviourOf(trace);
    const { uses, actions } = outgoingOf(trace);
    const made = trace.made === undefined ? undefined : (tryParseExact(trace.made) ?? trace.made);
    return {
      sample: trace.sample,
      via: trace.via === DIRECT ? undefined : trace.via,
      made: made === undefined ? undefined : portable(steadyValue(made, tool)),
      outcome,
      received: received === undefined ? undefined : portable(received),
      correctedBy,
      correctedIn,
      uses: uses && mapValues(uses, ({ place, value }) => ({ place, value: value && portable(value) })),
      actions,
    };
  };
  const record = (tool: Tool): RecordedTool => ({
    inputSchema: portable(steadySchema(tool)),
    description: tool.description && (portable(tool.description) as string),
    annotations: tool.annotations ?? {},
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
    const recorded = new Map(getOwn(old.tools, name)?.traces.map((trace) => [traceKey(trace), trace]));
    const kept = [...recorded.values()].filter(
      (trace) => !seen.has(traceKey(trace)) && (keepsAll || skipped.has(traceKey(trace))),
    );
    const traces = tool.traces.map((trace) => withEarlierOutgoing(trace, recorded.get(traceKey(trace))));
    return { ...tool, traces: traces.concat(kept) };
  });
  if (!partial) return { ...fresh, tools };
  // The other tools were recorded under the old versions, so those stay.
  const added = fresh.layers.filter((layer) => !old.layers.some(({ id }) => id === layer.id));
  return { ...fresh, layers: [...old.layers, ...added], tools: { ...old.tools, ...tools } };
}

/** An update from a dry run must not wipe what the sandbox saw of the same call. */
function withEarlierOutgoing(fresh: RecordedTrace, old: RecordedTrace | undefined): RecordedTrace {
  if (fresh.actions || !old || !sameValue(old.made, fresh.made) || behaviourDifference(old, fresh))
    return fresh;
  return {
    ...fresh,
    correctedIn: fresh.correctedIn ?? old.correctedIn,
    uses: old.uses,
    actions: old.actions,
  };
}

export function isUnchecked(tool: Tool): boolean {
  return tool.mode === "skipped" || tool.inconclusive === true;
}
