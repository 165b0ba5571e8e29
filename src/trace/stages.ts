// Tells which part of the server made each change, from what went into its validator and what came out.
import { valueAt } from "../json/pointer.js";
import { sameValue } from "../json/value.js";
import type { Change, Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import type { CallEvent } from "../tap/events.js";
import { validationOf } from "./effects/validation.js";

/** `events` are those of the call whose handler ran. A change keeps no stage where the validator wasn't seen. */
export function withStages(trace: Trace, events: readonly CallEvent[]): Trace {
  if (trace.changes.length === 0) return trace;
  const hasCause = trace.changes.some(({ cause }) => cause !== undefined);
  if (!hasCause && !events.some(({ type }) => type === "validator")) return trace;
  const entry = events.findIndex(({ type }) => type === "entry");
  const validation = validationOf(entry < 0 ? events : events.slice(0, entry), trace);
  const isAllValidators = validation?.input === trace.sent && validation?.output === trace.received;
  const stageOf = ({ path, cause, inferred }: Change): Change["stage"] => {
    if (inferred) return undefined;
    if (cause !== undefined) return "validator";
    if (validation?.output === undefined) return undefined;
    if (isAllValidators) return "validator";
    const [input, output] = [validation.input, validation.output].map((text) =>
      valueAt(receivedValue(text), path),
    );
    if (!sameValue(input, output)) return "validator";
    // A dispatcher of the server's own may change the arguments itself before it validates them.
    return entry >= 0 && !sameValue(valueAt(sentValue(trace.sent), path), input) ? "before-sdk" : undefined;
  };
  return { ...trace, changes: trace.changes.map((change) => ({ ...change, stage: stageOf(change) })) };
}
