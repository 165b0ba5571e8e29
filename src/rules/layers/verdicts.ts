import { groupBy } from "../../common/group.js";
import { isWithin } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { type Change, DIRECT, type Outcome, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { isCorrection } from "../../trace/behaviour.js";
import type { Subject } from "../rule.js";

const VERDICTS: Outcome[] = ["handled", "rejected", "refused"];

/** Each sample that has a verdict on two or more routes, the direct one first. An error is no verdict. */
export function comparedSamples({ traces }: Subject): [Trace, ...Trace[]][] {
  if (traces.every((trace) => trace.via === DIRECT)) return [];
  // A sample with no arguments at all makes the least useful example.
  const rank = ({ via, made }: Trace) => (made === undefined ? 2 : 0) + (via === DIRECT ? 0 : 1);
  const judged = traces.filter(({ outcome }) => VERDICTS.includes(outcome)).sort((a, b) => rank(a) - rank(b));
  return [...groupBy(judged, (trace) => trace.sample).values()].filter((group) => group.length > 1);
}

/** The layer that a trace stands for in a comparison. */
export const layerOf = ({ via }: Trace) => (via === DIRECT ? SERVER_LAYER : via);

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
export function repairsIn(trace: Trace, subject: Subject): Change[] {
  const corrections = trace.changes.filter(isCorrection);
  const faulty = corrections.length > 0 ? faultyPaths(trace, subject) : [];
  return corrections.filter((change) => faulty.some((path) => overlaps(path, change.path)));
}
