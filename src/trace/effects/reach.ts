// Which calls got as far as the tool's real work. A log line or a token request may come before any check.
import { valueAt } from "../../json/pointer.js";
import type { Json } from "../../json/value.js";
import type { Effect, Trace } from "../../run/types.js";
import { Conduct, isSameError, leavesOf, spelling } from "./conduct.js";

/** More valid calls than this tell nothing new about a tool, and would make the cost quadratic. */
const MOST_MODELS = 200;
const LOG_FILE = /[/.]log'?$/;

export interface Act {
  trace: Trace;
  sent: Json;
  conduct: Conduct;
}

/** An addition to a log, known by the file's name or by holding the arguments whole, as they came. */
export function isLogLine({ kind, target, body }: Effect, sentText: string | undefined): boolean {
  if (kind !== "file" || !target.startsWith("append ")) return false;
  return LOG_FILE.test(target) || (body?.includes(sentText ?? "{}") ?? false);
}

/** The calls that did what a valid call does, each without the actions that have nothing to do with it. */
export function reachingWork(calls: Act[]): Act[] {
  const valid = calls.filter(({ trace }) => trace.valid !== false);
  const [base] = valid;
  if (base === undefined) {
    return calls.filter(({ trace, sent, conduct }) => trace.reply === "success" && conduct.carries(sent));
  }
  if (areMixedUp(valid.slice(0, MOST_MODELS), calls)) return [];
  const routine = routineOf(base, valid.slice(0, MOST_MODELS));
  const workOf = (act: Act): Act => {
    if (routine.size === 0) return act;
    const effects = act.conduct.effects.filter((effect) => !routine.has(alone(effect, act).fingerprint));
    return { trace: act.trace, sent: act.sent, conduct: new Conduct(effects, act.conduct.sentText) };
  };
  const least = Math.max(1, workOf(base).conduct.effects.length);
  const models = new Map<string, Act>();
  for (const act of valid.slice(0, MOST_MODELS).map(workOf)) {
    if (act.conduct.effects.length >= least) models.set(`${act.conduct.routes} ${act.trace.reply}`, act);
  }
  const distinct = [...models.values()];
  return calls
    .map(workOf)
    .filter((act) => act.conduct.effects.some(({ kind }) => kind !== "socket"))
    .filter((act) => act.trace.valid !== false || distinct.some((model) => follows(act, model)));
}

const alone = (effect: Effect, { conduct }: Act) => new Conduct([effect], conduct.sentText);

/** The first actions of the base call, while they show no sign of depending on the arguments. */
function routineOf(base: Act, valid: Act[]): Set<string> {
  const singles = base.conduct.effects.map((effect) => alone(effect, base));
  const isAlwaysSame = valid.every(({ conduct }) => conduct.fingerprint === base.conduct.fingerprint);
  const hadValues = valid.some(({ sent }) => leavesOf(sent).length > 0);
  if (!base.conduct.carries(base.sent) && !(isAlwaysSame && hadValues)) return new Set();
  // What follows may depend on them all the same, as a command does on the file written for it.
  const first = singles.findIndex((single) => single.carries(base.sent));
  const idle = singles
    .slice(0, first < 0 ? undefined : first)
    .filter(({ effects }) => effects[0]?.kind !== "socket");
  return new Set(idle.map((single) => single.fingerprint));
}

function follows({ trace, conduct }: Act, model: Act): boolean {
  const left = conduct.routes;
  for (const route of model.conduct.routes) {
    if (!left.includes(route)) return false;
    left.splice(left.indexOf(route), 1);
  }
  if (trace.reply === "success") return true;
  if (model.trace.reply === "success") return false;
  // The sandbox turns down all but writes, so only after those is an error the server's own.
  return conduct.effects.some(({ kind }) => kind !== "file") || isSameError(trace, model.trace);
}

/** A work queue can run one call's action in another's context. Then its value turns up under the wrong call. */
function areMixedUp(valid: Act[], calls: Act[]): boolean {
  const varied = calls.filter(({ trace }) => trace.valid && trace.path).slice(0, MOST_MODELS);
  return varied.some(({ trace, sent, conduct }) => {
    const value = valueAt(sent, trace.path as string);
    if (typeof value !== "string" || value.trim().length < 3 || conduct.carries(value.trim())) return false;
    const [carrier, ...more] = valid.filter((other) => other.conduct.carries(value));
    // Where many calls carry it, it is the server's own default.
    if (carrier === undefined || more.length > 0) return false;
    return !leavesOf(carrier.sent).some((leaf) => spelling(leaf).includes(value.trim()));
  });
}
