import { isWithin, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { type Change, SERVER_LAYER, type Step, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { actionsAmong } from "../../server/observation.js";
import type { CallEvent } from "../../tap/events.js";
import { changesBy } from "../changes.js";
import { CallEffects, isSameError } from "./call-effects.js";
import { areMisattributed, type Call, callsThatDidTheWork } from "./main-work.js";
import { Siblings, withValueAt } from "./siblings.js";
import { type Treatment, treatmentOfInvalid, treatmentOfUnknown } from "./treatment.js";
import { type Validation, validationOf } from "./validation.js";

interface ValidatedCall extends Call {
  validation: Validation | undefined;
}

/** Extends one tool's traces, which show the reply alone, with what the observer saw. The order is kept. */
export function withEffects(
  observed: { trace: Trace; events: readonly CallEvent[] }[],
  reference: Reference | undefined,
): Trace[] {
  const copies = observed.map(({ trace, events }) => ({ trace: { ...trace }, events }));
  const calls = copies.filter(({ events }) => events.length > 0).map(callOf);
  const acting = calls.filter(({ effects }) => effects.list.length > 0);
  const working = callsThatDidTheWork(acting);
  const works = new Map(working.map((call) => [call.trace, call]));
  const base = calls.find(({ trace }) => trace.valid)?.trace;
  const baseCrashed = base?.outcome === "crashed";

  for (const call of calls) {
    const { trace, validation } = call;
    // If a valid call also dies of a refused action, the sandbox is the cause and not the sample.
    const isSandboxCaused = works.has(trace) && (trace.outcome === "timeout" || baseCrashed);
    if (trace.reply === undefined && !isSandboxCaused) continue;
    if (works.has(trace)) Object.assign(trace, { outcome: "handled", evidence: "effect" });
    if (validation) Object.assign(trace, afterValidation(call, validation, base, reference));
  }

  const stillUsed = droppedButUsed(calls, works, reference);
  for (const { trace } of calls) {
    trace.changes = trace.changes.filter(({ kind, path }) => kind !== "dropped" || !stillUsed.has(path));
  }

  const handled = working.filter(({ trace }) => trace.outcome === "handled");
  // A valid call's actions are shown even where none depends on its arguments.
  const valid = acting.filter(({ trace }) => trace.valid);
  for (const { trace, effects } of [...(areMisattributed(valid) ? [] : valid), ...working])
    trace.effects = effects.list;
  // A case may be checked against every action that it made, even a lookup before a refusal.
  for (const { trace, effects } of acting) if (trace.origin === "case") trace.effects = effects.list;
  if (reference) addInferredChanges(handled, reference);
  return copies.map(({ trace }) => trace);
}

function callOf({ trace, events }: { trace: Trace; events: readonly CallEvent[] }): ValidatedCall {
  const sent = sentValue(trace.sent);
  const effects = new CallEffects(actionsAmong(events, trace.sent), trace.sent ?? "");
  return { trace, sent, effects, validation: validationOf(events, trace) };
}

function afterValidation(
  { trace, sent }: Call,
  { input, output, firstOutput = "{}" }: Validation,
  base: Trace | undefined,
  reference: Reference | undefined,
): Partial<Trace> {
  const step = { layer: SERVER_LAYER, stage: "validated" } as const;
  if (output === undefined) {
    const steps: Step[] = [...trace.steps, { ...step, verdict: "failed" }];
    return trace.outcome === "error" ? { steps, outcome: "rejected", evidence: "validator" } : { steps };
  }
  const steps: Step[] = [...trace.steps, { ...step, value: output, verdict: "passed" }];
  const changed = output === trace.sent ? undefined : receivedValue(output);
  // An error after the validator may be a second, hand-written check, unless a valid call gets it too.
  // That check may read the raw arguments, so dropping a declared field doesn't get its bad value past it.
  const lostField = (value: Json) =>
    trace.path !== undefined &&
    valueAt(sent, trace.path) !== undefined &&
    valueAt(value, trace.path) === undefined &&
    reference !== undefined &&
    fieldAt(reference.shapes, trace.path, sent).named;
  const wasAccepted =
    trace.outcome === "handled" ||
    trace.valid ||
    (base && isSameError(trace, base)) ||
    (changed !== undefined && reference?.isValid(changed) && !lostField(changed));
  if (!wasAccepted) return { steps };
  // A key that the schema lacks is no argument where the dispatcher put it in, or a request body's validator did.
  const isOfArguments = ({ kind, path }: Change) =>
    kind !== "added" ||
    (sameValue(receivedValue(input) ?? {}, sent) && valueAt(receivedValue(firstOutput), path) !== undefined);
  const changes =
    changed === undefined
      ? trace.changes
      : changesBy(SERVER_LAYER, sent, changed, reference).filter(isOfArguments);
  return { steps, changes, outcome: "handled", evidence: "validator", received: output };
}

/** The fields that a validator's output lacks, but that the dispatcher reads from the raw arguments. */
function droppedButUsed(
  calls: ValidatedCall[],
  works: Map<Trace, Call>,
  reference: Reference | undefined,
): Set<string> {
  const used = new Set<string>();
  for (const call of calls) {
    for (const { kind, path } of call.trace.changes) {
      if (kind !== "dropped" || used.has(path)) continue;
      if (isTakenOut(call, path, reference) || wentOut(works.get(call.trace), path)) used.add(path);
    }
  }
  return used;
}

/** Whether the dispatcher took a declared field out before it validated the rest. */
function isTakenOut(call: ValidatedCall, path: string, reference: Reference | undefined): boolean {
  const input = call.validation?.input ?? "{}";
  if (reference === undefined || input === call.trace.sent) return false;
  const value = valueAt(call.sent, path) ?? "";
  const isGone = value !== "" && valueAt(receivedValue(input), path) === undefined;
  return isGone && fieldAt(reference.shapes, path, call.sent).named;
}

function wentOut(work: Call | undefined, path: string): boolean {
  const value = work && valueAt(work.sent, path);
  if (work === undefined || typeof value !== "string" || !work.effects.contains(value)) return false;
  return !stringifyExact(withValueAt(work.sent, path, undefined)).includes(value);
}

/** Adds to each trace what its actions show about invalid fields and unknown keys. trace/uses follows the valid ones. */
function addInferredChanges(calls: Call[], reference: Reference): void {
  const valid = calls.filter(({ trace }) => trace.valid);
  const [base] = valid;
  const siblings = new Siblings(valid);
  const read = (call: Call, path: string, treatmentOf: typeof treatmentOfInvalid) => {
    if (call.trace.changes.some((change) => isWithin(path, change.path) || isWithin(change.path, path)))
      return;
    const treatment = treatmentOf({ call, path, siblings: siblings.of(call, path), base, reference });
    if (treatment) record(call, path, treatment, reference);
  };
  const isUnknown = (call: Call, path: string) =>
    fieldAt(reference.shapes, path, call.sent).shapes.length === 0;

  for (const call of calls) {
    const { path, valid: isValid } = call.trace;
    // With no arguments, a generated sample repeats what those that each leave one field out have shown.
    const isCovered = isValid || (call.trace.origin === "generated" && call.trace.sent === undefined);
    const paths = path ? [path] : isCovered ? [] : reference.issues(call.sent).map((issue) => issue.path);
    for (const each of new Set(paths)) {
      if (each === "") continue;
      if (isUnknown(call, each)) read(call, each, treatmentOfUnknown);
      else if (!isValid) read(call, each, treatmentOfInvalid);
    }
  }
}

function record({ trace, sent }: Call, path: string, treatment: Treatment, reference: Reference): void {
  if (treatment.type === "carried") {
    if (!trace.valid) trace.carried = [...(trace.carried ?? []), { path, as: treatment.as }];
    return;
  }
  for (const change of changesBy(SERVER_LAYER, sent, withValueAt(sent, path, treatment.value), reference)) {
    trace.changes = [...trace.changes, { ...change, inferred: { sameAs: treatment.sameAs } }];
  }
}
