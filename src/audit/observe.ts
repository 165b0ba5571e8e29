// The rounds of calls: the samples as they are, new ones where those got nowhere, then what each layer makes of them.
import { sampleNamed } from "../inputs/selection.js";
import type { Layers } from "../layers/layers.js";
import { type LayerObservation, passSamples } from "../layers/pass-samples.js";
import type { Layer } from "../run/types.js";
import { withVerdict } from "../samples/make.js";
import type { Sample } from "../samples/types.js";
import { allSeen, type Seen } from "../server/observation.js";
import { type Sending, sendSamples } from "../server/send.js";
import { layerTrace, textPassedOn } from "../trace/layer-trace.js";
import type { Observations, TraceContext } from "../trace/traces.js";
import { type Round, withRetries } from "./retries.js";

export interface Rounds extends TraceContext {
  /** Absent where there is no server. */
  sending?: Sending;
  through?: Layers;
  /** The id of the one sample that is wanted. */
  only?: string;
}

export interface Observed extends Observations, Omit<Seen, "observations"> {
  layers: Layer[];
}

export async function observe(all: Sample[], rounds: Rounds): Promise<Observed> {
  const { sending, through, targets, only } = rounds;
  const direct = sending ? await sendDirect(all, sending, rounds) : { samples: all, seen: {} };
  const { samples } = direct;
  const wanted = only === undefined ? samples : [sampleNamed(only, samples)];
  const passed = through && (await passSamples(through, wanted, targets));

  const forwarded = forwardedSamples(passed?.observations ?? [], samples, rounds);
  const fresh = new Set(forwarded.values());
  for (const sample of samples) fresh.delete(sample);
  const onward = sending && fresh.size > 0 ? [await sendSamples([...fresh], sending)] : [];
  const { observations: atServer, ...rest } = allSeen([direct.seen, ...onward]);
  const layers = passed?.layers ?? [];
  // A plan lists what the server would be sent, which includes what the layers make of the samples.
  if (sending?.plan) return { samples: [...wanted, ...fresh], atServer, layers, ...rest };
  return { samples, atLayers: passed?.observations, forwarded, atServer, layers, ...rest };
}

/** A call is read beside its siblings, so where calls are harmless those are sent even if only one is wanted. */
async function sendDirect(all: Sample[], sending: Sending, rounds: Rounds): Promise<Round> {
  const { only } = rounds;
  const isHarmless = (sample: Sample) => !sending.plan && sending.modes.ofSample(sample) !== "live";
  const isAlone = !all.some(isHarmless) || all.some((sample) => sample.id === only && !isHarmless(sample));
  const samples = only === undefined ? all : isAlone ? [sampleNamed(only, all)] : all.filter(isHarmless);
  const first = { samples, seen: await sendSamples(samples, sending) };
  return isAlone ? first : withRetries(first, sending, rounds);
}

/** What the server is to be sent for each sample that a layer passed. No call is made twice. */
function forwardedSamples(atLayers: LayerObservation[], direct: Sample[], { targets }: TraceContext) {
  // The origin and the principal are part of a call, since they decide how it may run.
  const keyOf = ({ tool, origin, principal }: Sample, text?: string) =>
    JSON.stringify([tool, origin, principal, text]);
  const known = new Map(atLayers.length > 0 ? direct.map((each) => [keyOf(each, each.text), each]) : []);
  const forwarded = new Map<LayerObservation, Sample>();
  for (const observation of atLayers.filter(({ passage }) => passage.outcome === "handled")) {
    const { sample } = observation;
    const reference = targets.get(sample.tool)?.reference;
    const text = textPassedOn(layerTrace(observation, reference));
    const key = keyOf(sample, text);
    if (!known.has(key)) known.set(key, withVerdict({ ...sample, text }, reference));
    // A server with state may answer two samples of one text differently.
    forwarded.set(observation, text === sample.text ? sample : (known.get(key) as Sample));
  }
  return forwarded;
}
