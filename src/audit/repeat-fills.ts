// A default that is picked at random looks like a wrong one until the same call is made many times.
import { groupBy } from "../common/group.js";
import { unexpectedFills } from "../rules/trace/defaults.js";
import { DIRECT, type Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { type Sending, sendSamples } from "../server/send.js";
import { type TraceContext, tracesOf } from "../trace/traces.js";

/** A choice that differs one time in ten goes unseen in about one audit in a thousand. */
const REPEATS = 64;
const MAX_SAMPLES_PER_TOOL = 3;

/** The traces of repeated calls, for the samples whose default was not the advertised one. No live call is repeated. */
export async function repeatFills(
  traces: Trace[],
  samples: Sample[],
  sending: Sending,
  context: TraceContext,
): Promise<Trace[]> {
  const byTool = groupBy(
    traces.filter(({ via }) => via === DIRECT),
    (trace) => trace.tool,
  );
  const ids = new Set(
    [...byTool].flatMap(([tool, own]) => {
      const reference = context.targets.get(tool)?.reference;
      // Several unexpected values for one field show already that it varies.
      const doubted = reference ? unexpectedFills(own, reference).filter((fills) => fills.length === 1) : [];
      return [...new Set(doubted.flat().map(({ trace }) => trace.sample))].slice(0, MAX_SAMPLES_PER_TOOL);
    }),
  );
  const copies = samples
    .filter((sample) => ids.has(sample.id) && sending.modes.ofSample(sample) !== "live")
    .flatMap((sample) => Array.from({ length: REPEATS }, () => ({ ...sample })));
  if (copies.length === 0) return [];
  const { observations } = await sendSamples(copies, { ...sending, onProgress: undefined });
  return tracesOf({ samples: copies, atServer: observations }, context);
}
