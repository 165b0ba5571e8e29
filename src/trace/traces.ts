import { groupBy } from "../common/group.js";
import type { LayerObservation } from "../layers/pass-samples.js";
import type { Targets } from "../mcp/targets.js";
import type { Layer, Tool, Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import type { Reference } from "../schema/reference.js";
import type { Modes } from "../server/modes.js";
import type { Observation } from "../server/observation.js";
import { withEffects } from "./effects/read-effects.js";
import { continued, layerTrace } from "./layer-trace.js";
import { repliesLikeValid } from "./replies.js";
import { serverTrace, withHandlerRun } from "./server-trace.js";
import { withStages } from "./stages.js";

/** All that was seen of a run's samples. */
export interface Observations {
  /** The samples to trace. */
  samples: Sample[];
  atLayers?: LayerObservation[];
  /** For each sample that a layer passed on: the sample that stands for it at the server. */
  forwarded?: Map<LayerObservation, Sample>;
  atServer: Observation[];
}

export interface TraceContext {
  targets: Targets;
  /** Absent where there is no server. */
  server?: { layer: Layer; modes: Pick<Modes, "ofTool"> };
}

/** The one way from observations to traces: the direct ones, then those through each layer. */
export function tracesOf(observations: Observations, context: TraceContext): Trace[] {
  const { samples, atLayers = [], forwarded = new Map(), atServer } = observations;
  const byLayerOutput = new Set(forwarded.values());
  for (const sample of samples) byLayerOutput.delete(sample);
  // Calls are read beside each other, and a layer must not change what the direct ones show.
  const direct = serverTraces(
    atServer.filter(({ sample }) => !byLayerOutput.has(sample)),
    context,
  );
  const all = byLayerOutput.size > 0 ? serverTraces(atServer, context) : direct;

  const throughLayers = atLayers.map((observation) => {
    const trace = layerTrace(observation, context.targets.get(observation.sample.tool)?.reference);
    const onward = forwarded.get(observation);
    const rest = direct.get(onward) ?? all.get(onward);
    return rest ? continued(trace, rest) : trace;
  });
  return [...samples.flatMap((sample) => direct.get(sample) ?? []), ...throughLayers];
}

/** A tool is traced once to decide on retries, and again for the run. Most get no further call in between. */
const byFirstCall = new WeakMap<Observation, { calls: Observation[]; traces: Map<Sample, Trace> }>();

function serverTraces(observations: Observation[], { targets, server }: TraceContext): Map<Sample, Trace> {
  const traces = new Map<Sample, Trace>();
  if (server === undefined) return traces;
  for (const [tool, calls] of groupBy(observations, ({ sample }) => sample.tool)) {
    const earlier = byFirstCall.get(calls[0]);
    const own =
      earlier?.calls.length === calls.length && earlier.calls.every((call, index) => call === calls[index])
        ? earlier.traces
        : toolTraces(calls, targets.get(tool)?.reference, server.layer, server.modes.ofTool(tool));
    byFirstCall.set(calls[0], { calls, traces: own });
    for (const [sample, trace] of own) traces.set(sample, trace);
  }
  return traces;
}

/** One tool's calls are read beside each other. */
function toolTraces(
  observations: Observation[],
  reference: Reference | undefined,
  layer: Layer,
  toolMode: Tool["mode"],
): Map<Sample, Trace> {
  const calls = [...groupBy(observations, ({ sample }) => sample).values()].map((ofSample) =>
    callOf(ofSample, reference, layer),
  );
  for (const { mode, trace } of calls) if (mode !== toolMode) trace.mode = mode;
  for (const [trace, valid] of repliesLikeValid(calls)) trace.repliedLike = valid;
  const unseenEntry = calls.filter(({ mode, trace }) => mode === "sandbox" && trace.evidence === "response");
  const extended = withEffects(unseenEntry, reference);
  for (const [index, call] of unseenEntry.entries()) call.trace = extended[index] as Trace;
  return new Map(calls.map(({ sample, trace, events }) => [sample, withStages(trace, events)]));
}

/** A sample's trace, with its last observation: the one in which its handler ran, if it did. */
function callOf(
  observations: [Observation, ...Observation[]],
  reference: Reference | undefined,
  layer: Layer,
) {
  const [first] = observations;
  const last = observations.at(-1) as Observation;
  const atEntry = serverTrace(first.intercepted ? first : last, reference, layer);
  const hasRun = last.mode === "sandbox" && !last.intercepted && atEntry.evidence === "handler";
  const { sample, mode, reply, events } = last;
  return { sample, mode, reply, events, trace: hasRun ? withHandlerRun(atEntry, last) : atEntry };
}
