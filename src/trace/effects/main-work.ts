// Finds the calls that reached the tool's main work, since a log line or token request can precede validation.
import { valueAt } from "../../json/pointer.js";
import type { Json } from "../../json/value.js";
import type { Effect, Trace } from "../../run/types.js";
import { asText, CallEffects, isSameError, leavesOf } from "./call-effects.js";

/** More valid calls than this tell nothing new about a tool, and would make the cost quadratic. */
const MAX_COMPARED = 200;

export interface Call {
  trace: Trace;
  sent: Json;
  effects: CallEffects;
}

/** The calls that did what a valid call does, each without the preamble that all calls share. */
export function callsThatDidTheWork(calls: Call[]): Call[] {
  const valid = calls.filter(({ trace }) => trace.valid !== false);
  const [base] = valid;
  if (base === undefined) {
    return calls.filter(({ trace, sent, effects }) => trace.reply === "success" && effects.contains(sent));
  }
  if (areMisattributed(valid)) return [];
  const compared = valid.slice(0, MAX_COMPARED);
  const preamble = preambleOf(base, compared);
  const workOf = (call: Call): Call => {
    if (preamble.size === 0) return call;
    const list = call.effects.list.filter((effect) => !preamble.has(alone(effect, call).fingerprint));
    return { trace: call.trace, sent: call.sent, effects: new CallEffects(list, call.effects.sentText) };
  };
  const least = Math.max(1, workOf(base).effects.list.length);
  const models = new Map<string, Call>();
  for (const call of compared.map(workOf)) {
    if (call.effects.list.length >= least)
      models.set(`${call.effects.destinations} ${call.trace.reply}`, call);
  }
  const distinct = [...models.values()];
  const errorsVary = compared.some(({ trace }) => !isSameError(trace, base.trace));
  return calls
    .map(workOf)
    .filter((call) => call.effects.list.some(({ kind }) => kind !== "socket"))
    .filter(
      (call) => call.trace.valid !== false || distinct.some((model) => didSameWork(call, model, errorsVary)),
    );
}

const alone = (effect: Effect, { effects }: Call) => new CallEffects([effect], effects.sentText);

/** The base call's leading actions that don't depend on the arguments, such as a token request. */
function preambleOf(base: Call, valid: Call[]): Set<string> {
  const singles = base.effects.list.map((effect) => alone(effect, base));
  const isAlwaysSame = valid.every(({ effects }) => effects.fingerprint === base.effects.fingerprint);
  const hadValues = valid.some(({ sent }) => leavesOf(sent).length > 0);
  if (!base.effects.contains(base.sent) && !(isAlwaysSame && hadValues)) return new Set();
  // Later actions can depend on them indirectly, as a command does on the file written for it.
  const first = singles.findIndex((single) => single.contains(base.sent));
  const idle = singles
    .slice(0, first < 0 ? undefined : first)
    .filter(({ list }) => list[0]?.kind !== "socket");
  return new Set(idle.map((single) => single.fingerprint));
}

function didSameWork({ trace, effects }: Call, model: Call, errorsVary: boolean): boolean {
  const left = effects.destinations;
  for (const destination of model.effects.destinations) {
    if (!left.includes(destination)) return false;
    left.splice(left.indexOf(destination), 1);
  }
  if (trace.reply === "success") return true;
  if (model.trace.reply === "success") return false;
  // An error over a made-up answer may quote the values. Where valid calls all get one error, another is a refusal.
  return (errorsVary && effects.list.some(({ kind }) => kind !== "file")) || isSameError(trace, model.trace);
}

/** A work queue can run one call's action in another's context. Its value then shows up in the wrong call. */
export function areMisattributed(calls: Call[]): boolean {
  const valid = calls.slice(0, MAX_COMPARED);
  const varied = calls.filter(({ trace }) => trace.valid && trace.path).slice(0, MAX_COMPARED);
  return varied.some(({ trace, sent, effects }) => {
    const value = valueAt(sent, trace.path as string);
    if (typeof value !== "string" || value.trim().length < 3 || effects.contains(value.trim())) return false;
    const [carrier, ...more] = valid.filter((other) => other.effects.contains(value));
    // If several calls contain it, it is the server's own default.
    if (carrier === undefined || more.length > 0) return false;
    return !leavesOf(carrier.sent).some((leaf) => asText(leaf).includes(value.trim()));
  });
}
