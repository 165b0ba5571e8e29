import { isWithin } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { isCorrection } from "../../run/behaviour.js";
import { type Change, DIRECT, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import type { Subject } from "../rule.js";

/** Each sample that has a verdict through two ways or more, the direct one first. An error is no verdict. */
export function* comparedSamples({ traces }: Subject): Iterable<Trace[]> {
  if (traces.every((trace) => trace.via === DIRECT)) return;
  const bySample = new Map<string, Trace[]>();
  for (const trace of traces) {
    if (!["handled", "rejected", "refused"].includes(trace.outcome)) continue;
    const others = bySample.get(trace.sample) ?? [];
    bySample.set(trace.sample, trace.via === DIRECT ? [trace, ...others] : [...others, trace]);
  }
  for (const group of bySample.values()) if (group.length > 1) yield group;
}

export const endedBeforeServer = ({ evidence }: Trace) => evidence === "wire" || evidence === "validator";

/** The layer that a trace stands for in a comparison. */
export const wayOf = ({ via }: Trace) => (via === DIRECT ? SERVER_LAYER : via);

export const ownCorrections = ({ changes, via }: Trace) =>
  changes.filter((change) => change.layer === via && isCorrection(change));

/** The arguments as they left the first layer. */
export function passedOn({ evidence, sent, received = "{}" }: Trace): Json {
  return evidence === "validator" ? receivedValue(received) : sentValue(sent);
}

export const overlaps = (a: string, b: string) => isWithin(a, b) || isWithin(b, a);

/** Where the sample, as it was made, breaks the schema. */
export function faultyPaths({ made = "{}", valid }: Trace, { reference }: Subject): string[] {
  if (valid !== false || reference === undefined) return [];
  const value = tryParseExact(made);
  return value === undefined ? [""] : reference.issues(value).map((issue) => issue.path);
}

/** The corrections, by any layer, of what was wrong with the sample. */
export function mendsIn(trace: Trace, subject: Subject): Change[] {
  const corrections = trace.changes.filter(isCorrection);
  const faulty = corrections.length > 0 ? faultyPaths(trace, subject) : [];
  return corrections.filter((change) => faulty.some((path) => overlaps(path, change.path)));
}
