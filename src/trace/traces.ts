import { groupBy } from "../common/group.js";
import type { LayerObservation } from "../layers/pass-samples.js";
import type { Targets } from "../mcp/targets.js";
import type { Layer, Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import type { Modes } from "../server/modes.js";
import type { Observation } from "../server/observation.js";
import { withEffects } from "./effects/read-effects.js";
import { continued, layerTrace } from "./layer-trace.js";
import { serverTrace } from "./server-trace.js";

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

function serverTraces(observations: Observation[], { targets, server }: TraceContext): Map<Sample, Trace> {
  const traces = new Map<Sample, Trace>();
  if (server === undefined) return traces;
  for (const [tool, ofTool] of groupBy(observations, ({ sample }) => sample.tool)) {
    const reference = targets.get(tool)?.reference;
    const toolMode = server.modes.ofTool(tool);
    const calls = ofTool.map((observation) => {
      const trace = serverTrace(observation, reference, server.layer);
      if (observation.mode !== toolMode) trace.mode = observation.mode;
      traces.set(observation.sample, trace);
      return { ...observation, trace };
    });
    const confined = calls.filter(({ mode, trace }) => mode === "sandbox" && trace.evidence === "response");
    for (const [index, trace] of withEffects(confined, reference).entries())
      traces.set((confined[index] as Observation).sample, trace);
  }
  return traces;
}
