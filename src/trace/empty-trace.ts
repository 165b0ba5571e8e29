import type { Outcome, Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";

/** A trace with the sample's own facts. Every key is here, which fixes their order in JSON and makes a copy cheap. */
export function emptyTrace(sample: Sample, via: string, outcome: Outcome): Trace {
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
    valid: sample.valid,
    formatValid: sample.formatValid,
    outcome,
    evidence: undefined,
    steps: [],
    changes: [],
    reply: undefined,
    errorCode: undefined,
    detail: undefined,
    notice: undefined,
    effects: undefined,
    uses: undefined,
    masked: undefined,
  };
}
