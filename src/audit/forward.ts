import type { Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { sampleOf } from "./samples.js";

/** Sends samples to the server in the usual safe mode, and gives their direct traces, in order. */
export type Forward = (samples: Sample[]) => Promise<Trace[]>;

/** The origin and the principal are part of a call, since they decide how it may run. */
const callKey = ({ tool, origin, principal }: Trace, text: string | undefined) =>
  JSON.stringify([tool, origin, principal, text]);

/** A validator in front of a server stands for a gateway: its output is what goes on the wire. */
function passedOn({ evidence, changes, made, sent, received }: Trace): string | undefined {
  if (evidence !== "validator") return sent;
  return changes.length === 0 ? made : received;
}

/** Continues each trace that a layer passed with what the server did. No call is made twice. */
export async function forwardOnce(traces: Trace[], forward: Forward, direct: Trace[]): Promise<void> {
  const ownAnswers = new Map(direct.map((trace) => [trace.sample, trace]));
  const answers = new Map(direct.map((trace) => [callKey(trace, trace.made), trace]));
  const passed = traces
    .filter((trace) => trace.outcome === "handled")
    .map((trace) => ({ trace, text: passedOn(trace), key: callKey(trace, passedOn(trace)) }));
  const unsent = new Map<string, Sample>();
  for (const { trace, text, key } of passed) {
    if (!answers.has(key) && !unsent.has(key)) unsent.set(key, { ...sampleOf(trace), text });
  }
  const fresh = unsent.size > 0 ? await forward([...unsent.values()]) : [];
  for (const [index, key] of [...unsent.keys()].entries()) answers.set(key, fresh[index] as Trace);
  for (const { trace, text, key } of passed) {
    // A server with state may answer two samples of one text differently.
    const own = text === trace.made ? ownAnswers.get(trace.sample) : undefined;
    join(trace, own ?? (answers.get(key) as Trace));
  }
}

function join(trace: Trace, answer: Trace): void {
  const { mode, received, outcome, evidence, effects, reply, detail, attested } = answer;
  if (outcome === "skipped") {
    // The trace ends at the layer, as its evidence says.
    Object.assign(trace, { mode, detail: "It was not sent on to the server." });
    return;
  }
  trace.sent = passedOn(trace);
  Object.assign(trace, { mode, received, outcome, evidence, effects, reply, detail, attested });
  trace.steps = trace.steps.concat(structuredClone(answer.steps));
  trace.changes = trace.changes.concat(structuredClone(answer.changes));
}
