import { isWithin, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { maskCredentials } from "../../privacy/credentials.js";
import { type Effect, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { CallEvent } from "../../tap/events.js";
import { changesBy } from "../start.js";
import { Conduct, isSameError } from "./conduct.js";
import { type Fate, fateOfInvalid, fateOfUnknown, fateOfValid } from "./fate.js";
import { type Act, isLogLine, reachingWork } from "./reach.js";
import { Siblings, withValueAt } from "./siblings.js";
import { type Validation, validationOf } from "./validation.js";

/** What a trace keeps. The whole of each action is compared first. */
const MOST_EFFECTS = 20;
const LONGEST_TEXT = 2000;

export interface ConfinedCall {
  /** Filled in from the reply alone. */
  trace: Trace;
  events: CallEvent[];
}

class Observed implements Act {
  readonly conduct: Conduct;
  readonly validation: Validation | undefined;
  #sent: Json | undefined;

  constructor(
    readonly trace: Trace,
    events: CallEvent[],
  ) {
    const effects: Effect[] = [];
    for (const event of events) {
      if (event.type === "effect" && !isLogLine(event.effect, trace.sent)) effects.push(event.effect);
    }
    this.conduct = new Conduct(effects, trace.sent ?? "");
    this.validation = validationOf(events, this);
  }

  /** Parsed on demand: most calls are rejected or passed unchanged, which their text shows. */
  get sent(): Json {
    this.#sent ??= sentValue(this.trace.sent);
    return this.#sent;
  }
}

/** Takes one tool's traces as far beyond the reply as the observer's events go. */
export function readConfined(calls: ConfinedCall[], reference: Reference | undefined): void {
  const observed = calls
    .filter(({ events }) => events.length > 0)
    .map(({ trace, events }) => new Observed(trace, events));
  const acting = observed.filter(({ conduct }) => conduct.effects.length > 0);
  const working = reachingWork(acting);
  const works = new Map(working.map((act) => [act.trace, act]));
  const base = observed.find(({ trace }) => trace.valid)?.trace;
  const baseDied = base?.outcome === "crashed";

  for (const call of observed) {
    const { trace } = call;
    const work = works.get(trace);
    // Where a valid call dies of a refused action too, the sandbox is the cause and not the sample.
    const isSandboxCaused = work && (trace.outcome === "timeout" || baseDied);
    if (trace.reply === undefined && !isSandboxCaused) continue;
    if (work) Object.assign(trace, { outcome: "handled", evidence: "effect" });
    if (call.validation) readValidation(call, call.validation, base, reference);
  }

  keepOnlyRealDrops(observed, works, reference);

  const handled = working.filter(({ trace }) => trace.outcome === "handled");
  for (const { trace, conduct } of working) trace.effects = conduct.effects;
  if (reference) readActions(handled, reference);
  for (const { trace } of acting) conceal(trace);
}

function readValidation(
  call: Observed,
  { output }: Validation,
  base: Trace | undefined,
  reference: Reference | undefined,
): void {
  const { trace } = call;
  if (output === undefined) {
    trace.steps.push({ layer: SERVER_LAYER, stage: "validated", verdict: "failed" });
    if (trace.outcome === "error") Object.assign(trace, { outcome: "rejected", evidence: "validator" });
    return;
  }
  const changed = output === trace.sent ? undefined : receivedValue(output);
  trace.steps.push({ layer: SERVER_LAYER, stage: "validated", value: output, verdict: "passed" });
  // An error after the validator may be a further check by hand, unless a valid call ends in the same.
  const isPast =
    trace.outcome === "handled" ||
    trace.valid ||
    (base && isSameError(trace, base)) ||
    (changed !== undefined && reference?.isValid(changed));
  if (!isPast) return;
  trace.outcome = "handled";
  trace.evidence = "validator";
  trace.received = output;
  if (changed !== undefined) trace.changes = changesBy(SERVER_LAYER, call.sent, changed, reference);
}

/** A field that a validator's output lacks may still be used: the dispatcher can read it from the raw arguments. */
function keepOnlyRealDrops(
  calls: Observed[],
  works: Map<Trace, Act>,
  reference: Reference | undefined,
): void {
  const usedElsewhere = new Set<string>();
  for (const call of calls) {
    for (const { kind, path } of call.trace.changes) {
      if (kind !== "dropped" || usedElsewhere.has(path)) continue;
      if (isTakenOut(call, path, reference) || wentOut(works.get(call.trace), path)) usedElsewhere.add(path);
    }
  }
  if (usedElsewhere.size === 0) return;
  for (const { trace } of calls) {
    trace.changes = trace.changes.filter(({ kind, path }) => kind !== "dropped" || !usedElsewhere.has(path));
  }
}

/** Whether the dispatcher took a declared field out before it validated the rest. */
function isTakenOut(call: Observed, path: string, reference: Reference | undefined): boolean {
  const input = call.validation?.input ?? "{}";
  if (reference === undefined || input === call.trace.sent) return false;
  const value = valueAt(call.sent, path) ?? "";
  const isGone = value !== "" && valueAt(receivedValue(input), path) === undefined;
  return isGone && fieldAt(reference.shapes, path, call.sent).named;
}

function wentOut(work: Act | undefined, path: string): boolean {
  const value = work && valueAt(work.sent, path);
  if (work === undefined || typeof value !== "string" || !work.conduct.carries(value)) return false;
  return !stringifyExact(withValueAt(work.sent, path, undefined)).includes(value);
}

/** Adds to each trace what its actions show about the fields that no validator was seen to change. */
function readActions(acts: Act[], reference: Reference): void {
  const valid = acts.filter(({ trace }) => trace.valid);
  const [base] = valid;
  const siblings = new Siblings(valid);
  const read = (act: Act, path: string, fateOf: typeof fateOfValid) => {
    if (act.trace.changes.some((change) => isWithin(path, change.path) || isWithin(change.path, path)))
      return;
    const fate = fateOf({ act, path, siblings: siblings.of(act, path), base, reference });
    if (fate) record(act, path, fate, reference);
  };
  const isUnknown = (act: Act, path: string) => fieldAt(reference.shapes, path, act.sent).shapes.length === 0;

  const variedPaths = new Set<string>();
  for (const act of acts) {
    const { path, valid: isValid } = act.trace;
    // With no arguments, a generated sample repeats what those that each leave one field out have shown.
    const isTold = isValid || (act.trace.origin === "generated" && act.trace.sent === undefined);
    const paths = path ? [path] : isTold ? [] : reference.issues(act.sent).map((issue) => issue.path);
    for (const each of new Set(paths)) {
      if (each === "") continue;
      if (isUnknown(act, each)) read(act, each, fateOfUnknown);
      else read(act, each, isValid ? fateOfValid : fateOfInvalid);
    }
    if (path && isValid && !isUnknown(act, path)) variedPaths.add(path);
  }
  // The base sample is the one that leaves each optional field out.
  for (const path of variedPaths) {
    if (base && valueAt(base.sent, path) === undefined) read(base, path, fateOfValid);
  }
}

function record({ trace, sent }: Act, path: string, fate: Fate, reference: Reference): void {
  if (fate.type === "carried") {
    if (!trace.valid) trace.carried = [...(trace.carried ?? []), { path, as: fate.as }];
    return;
  }
  for (const change of changesBy(SERVER_LAYER, sent, withValueAt(sent, path, fate.value), reference)) {
    trace.changes.push({ ...change, inferred: { sameAs: fate.sameAs } });
  }
}

/** An error's text may quote the command line or URL that failed. */
function conceal(trace: Trace): void {
  const masked = (text: string) => maskCredentials(text, trace.sent ?? "");
  const kept = (text: string) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  trace.detail &&= masked(trace.detail);
  trace.effects &&= trace.effects.slice(0, MOST_EFFECTS).map(
    ({ kind, target, body }): Effect => ({
      kind,
      target: kept(masked(target)),
      body: body && kept(masked(body)),
    }),
  );
}
