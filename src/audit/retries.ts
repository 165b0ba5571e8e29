// More rounds of calls, for the generated samples that got no verdict at first.
import { groupBy } from "../common/group.js";
import type { Trace } from "../run/types.js";
import { makeSamples, withVerdict } from "../samples/make.js";
import { BASE_SCENARIO, type Sample } from "../samples/types.js";
import { allSeen, type Observation, type Seen } from "../server/observation.js";
import { type Sending, sendSamples } from "../server/send.js";
import { answeredByState } from "../trace/state-errors.js";
import { type TraceContext, tracesOf } from "../trace/traces.js";
import { isStalled, isWorking, mergedBases, otherBases } from "../trace/working-base.js";

const MOST_RESTARTS = 40;

export interface Round {
  samples: Sample[];
  seen: Seen;
}

export async function withRetries(first: Round, sending: Sending, context: TraceContext): Promise<Round> {
  const retrier = new Retrier({ ...sending, onProgress: undefined }, context);
  const mayRepeat = (sample: Sample) =>
    sample.origin === "generated" && ["sandbox", "dry-run"].includes(sending.modes.ofSample(sample));
  const generated = first.samples.filter(mayRepeat);
  if (generated.length === 0) return first;

  const traces = retrier.tracesByTool(generated, first.seen.observations);
  const renewed = await retrier.fromNewBases(traces);
  const newSamples = groupBy(renewed.samples, ({ tool }) => tool);
  const isKept = ({ tool, origin }: Sample) => origin !== "generated" || !newSamples.has(tool);
  const samples = [...groupBy(first.samples, ({ tool }) => tool)].flatMap(([tool, own]) => [
    ...(newSamples.get(tool) ?? []),
    ...own.filter(isKept),
  ]);
  const kept = {
    ...first.seen,
    observations: first.seen.observations.filter(({ sample }) => isKept(sample)),
  };
  const seen = allSeen([renewed.seen, kept]);

  const current = new Map([...traces, ...retrier.tracesByTool(renewed.samples, renewed.seen.observations)]);
  const stateful = new Set(
    [...current].filter(([, own]) => answeredByState(own).length > 1).map(([tool]) => tool),
  );
  const blocked = samples.filter((sample) => mayRepeat(sample) && stateful.has(sample.tool));
  return { samples, seen: allSeen([seen, await retrier.onFreshState(blocked, seen.observations)]) };
}

class Retrier {
  constructor(
    readonly sending: Sending,
    readonly context: TraceContext,
  ) {}

  tracesByTool(samples: Sample[], observations: Observation[]) {
    const wanted = new Set(samples);
    const atServer = observations.filter(({ sample }) => wanted.has(sample));
    return groupBy(tracesOf({ samples, atServer }, this.context), ({ tool }) => tool);
  }

  /** Samples each tool anew whose base got nowhere or left a field out of reach, if another base does better. */
  async fromNewBases(traces: Map<string, Trace[]>): Promise<Round> {
    const stalled = new Set<string>();
    const working = await this.#workingBases(
      [...traces].map(([tool, own]) => {
        const base = own.find(({ scenario }) => scenario === BASE_SCENARIO);
        const reference = this.#referenceOf(tool);
        if (base && isStalled(base)) stalled.add(tool);
        return [tool, base && reference ? otherBases(base, own, reference) : []];
      }),
    );
    const several = [...working].filter(([tool, own]) => own.length > 1 && !stalled.has(tool));
    const merged = await this.#workingBases(several.map(([tool, own]) => [tool, mergedBases(own)]));
    const requests = [...new Map([...working, ...merged])].map(([tool, [{ made: example }]]) => {
      return { tool, reference: this.#referenceOf(tool), example, written: [], generates: true };
    });
    const samples = [...makeSamples(requests).values()].flatMap((each) => each.samples);
    return { samples, seen: await sendSamples(samples, this.sending) };
  }

  /** Restarts the server for the samples that its state answered. Each restart settles one or more for each tool. */
  async onFreshState(samples: Sample[], earlier: Observation[]): Promise<Partial<Seen>> {
    const observations: Observation[] = [];
    const settled = new Set<Sample>();
    for (let restarts = 0; restarts < MOST_RESTARTS; restarts++) {
      const traces = this.tracesByTool(samples, earlier.concat(observations));
      const ids = new Set([...traces.values()].flatMap(answeredByState).map(({ sample }) => sample));
      const waiting = samples.filter((sample) => ids.has(sample.id) && !settled.has(sample));
      if (waiting.length === 0) break;
      for (const [firstOfTool] of groupBy(waiting, ({ tool }) => tool).values()) settled.add(firstOfTool);
      await this.sending.server.reset();
      observations.push(...(await sendSamples(waiting, this.sending)).observations);
    }
    return { observations };
  }

  /** By tool: the traces of those of `texts` that work. */
  async #workingBases(texts: [tool: string, texts: string[]][]) {
    const samples = texts
      .flatMap(([tool, own]) =>
        own.map((text) => ({ id: `${tool}:base`, tool, text, scenario: BASE_SCENARIO })),
      )
      .map((base) => withVerdict({ ...base, origin: "generated" }, this.#referenceOf(base.tool)))
      .filter(({ valid }) => valid);
    const { observations } = await sendSamples(samples, this.sending);
    const traces = [...this.tracesByTool(samples, observations).values()].flat();
    return groupBy(traces.filter(isWorking), ({ tool }) => tool);
  }

  #referenceOf(tool: string) {
    return this.context.targets.get(tool)?.reference;
  }
}
