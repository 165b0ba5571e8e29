import { differences } from "../json/changes.js";
import { stringifyExact, tryParseExact } from "../json/text.js";
import type { Json } from "../json/value.js";
import type { Change, Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";

/** A trace of a sample that has gone nowhere yet, with the reference verdict on it. */
export function startTrace(sample: Sample, via: string, reference: Reference | undefined): Trace {
  const value = sample.text === undefined ? {} : tryParseExact(sample.text);
  const valid = reference && value !== undefined && reference.isValid(value);
  // Every key is here from the start: it fixes their order in JSON, and keeps traces of one hidden class.
  return {
    sample: sample.id,
    tool: sample.tool,
    via,
    principal: sample.principal,
    origin: sample.origin,
    scenario: sample.scenario,
    path: sample.path,
    mode: undefined,
    made: sample.text,
    sent: undefined,
    received: undefined,
    valid,
    formatValid: valid && reference.hasFormats ? reference.isFormatValid(value) : undefined,
    outcome: "skipped",
    evidence: undefined,
    steps: [],
    changes: [],
    reply: undefined,
    detail: undefined,
  };
}

/** What `layer` did, to make `after` from `before`. */
export function changesBy(
  layer: string,
  before: Json,
  after: Json,
  reference: Reference | undefined,
): Change[] {
  const isDeclared = (path: string) =>
    reference === undefined || fieldAt(reference.shapes, path, after).named;
  const text = (value: Json | undefined) => (value === undefined ? undefined : stringifyExact(value));
  return differences(before, after, isDeclared).map((difference) => ({
    path: difference.path,
    kind: difference.kind,
    layer,
    before: text(difference.before),
    after: text(difference.after),
  }));
}
