// A schema often marks as optional what the handler can't do without: "either name or manifest is needed".
// The least valid sample then stops short, and so does every sample one step from it.

import { groupBy } from "../common/group.js";
import { splitPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type JsonObject, setOwn } from "../json/value.js";
import { DIRECT, type Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { generateSamples } from "../samples/generate.js";
import { BASE_SCENARIO, type Sample } from "../samples/types.js";
import { startTrace } from "../trace/start.js";
import { type CallOptions, callServer } from "./calls.js";
import { sampleOf } from "./samples.js";

const MOST_FIELDS = 30;

/** Where a sandboxed tool's base sample did nothing, finds one that does, and samples the tool again from that. */
export async function withWorkingBases(traces: Trace[], options: CallOptions): Promise<Trace[]> {
  const referenceOf = (tool: string) => options.targets.get(tool)?.reference;
  const send = async (samples: Sample[]) => {
    const sent = samples.map((sample) => startTrace(sample, DIRECT, referenceOf(sample.tool)));
    await callServer(sent, { ...options, onProgress: undefined });
    return groupBy(sent, (trace) => trace.tool);
  };
  const stalled = traces.filter(
    (trace) =>
      trace.scenario === BASE_SCENARIO &&
      isStalled(trace) &&
      options.routeOf(trace.tool, trace.origin) === "sandbox",
  );
  if (stalled.length === 0) return traces;

  const byTool = groupBy(traces, (trace) => trace.tool);
  const tried = await send(stalled.flatMap((base) => fullerBases(base, byTool.get(base.tool) ?? [])));
  const resampled = await send(
    [...tried].flatMap(([tool, candidates]) => {
      const working = candidates.find(
        (trace) => trace.valid && trace.outcome === "handled" && !isStalled(trace),
      );
      const reference = referenceOf(tool);
      return working && reference ? generateSamples(tool, reference, working.made).samples : [];
    }),
  );
  return [...byTool].flatMap(([tool, earlier]) => {
    const later = resampled.get(tool);
    return later ? [...later, ...earlier.filter(({ origin }) => origin !== "generated")] : earlier;
  });
}

function isStalled({ reply, effects, evidence, outcome }: Trace): boolean {
  if (evidence === "handler" && outcome === "handled") return false;
  return (reply === "isError" || reply === "rpc-error") && effects === undefined;
}

/** For each field in the schema's order: the base with that field, and with all the fields so far. */
function fullerBases(base: Trace, traces: Trace[]): Sample[] {
  const least = sentValue(base.made) as JsonObject;
  const grown = { ...least };
  const texts = new Set<string>();
  const plain = traces.filter(
    ({ scenario, valid }) => valid && (scenario === "valid" || scenario === "enum-member"),
  );
  const fields = [...groupBy(plain, (trace) => splitPointer(trace.path ?? "")[0] ?? "")];
  for (const [key, [first]] of fields.slice(0, MOST_FIELDS)) {
    const sent = sentValue(first.made);
    const value = isObject(sent) ? getOwn(sent, key) : undefined;
    if (value === undefined) continue;
    setOwn(grown, key, value);
    texts.add(stringifyExact({ ...least, [key]: value })).add(stringifyExact(grown));
  }
  return [...texts].map((text) => ({ ...sampleOf(base), text }));
}
