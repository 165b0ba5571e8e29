import type { Trace } from "../run/types.js";
import type { Sample } from "../samples/types.js";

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
  const passed = traces.filter((trace) => trace.outcome === "handled");
  const answers = new Map(direct.map((trace) => [callKey(trace, trace.made), trace]));
  const unsent = new Map<string, Sample>();
  for (const trace of passed) {
    const { sample: id, tool, origin, principal, scenario, path } = trace;
    const text = passedOn(trace);
    const key = callKey(trace, text);
    if (answers.has(key) || unsent.has(key)) continue;
    unsent.set(key, { id, tool, text, origin, principal, scenario, path });
  }
  const fresh = unsent.size > 0 ? await forward([...unsent.values()]) : [];
  for (const [index, key] of [...unsent.keys()].entries()) answers.set(key, fresh[index] as Trace);
  for (const trace of passed) join(trace, answers.get(callKey(trace, passedOn(trace))) as Trace);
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
