// Makes one tool's calls comparable: the same action gets the same keys in each, and noise is set aside.
import { groupBy } from "../../common/group.js";
import type { JsonObject } from "../../json/value.js";
import type { Effect, Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { actionsAmong } from "../../server/observation.js";
import type { CallEvent } from "../../tap/events.js";
import { CallEffects, withoutVolatile } from "../effects/call-effects.js";
import type { Call } from "../effects/main-work.js";
import { type Output, type Outputs, outputsOfAction, outputsOfReply } from "./outputs.js";

/** What was seen of a call whose handler was allowed to run. */
export interface RanCall {
  trace: Trace;
  events: readonly CallEvent[];
  /** The reply, where the server gave a result. */
  result?: JsonObject;
}

export interface CallOutput extends Output {
  /** Absent for a part of the reply. */
  effect?: Effect;
}

export interface ComparableCall extends Call {
  events: readonly CallEvent[];
  failed: boolean;
  /** Those of the actions in their order, then the reply's. */
  outputs: Map<string, CallOutput>;
  /** The text of each output that two equal calls agree on, with times and ids masked. */
  steady: Map<string, string>;
}

/** A handler that loops shows nothing new after this many actions. */
const MAX_ACTIONS = 20;

interface Action {
  effect: Effect;
  outputs: Outputs;
  /** Its parts, by which it is recognised in another call. */
  traits: Set<string>;
}

/** `hasControl` says that two calls had equal arguments. Without that, any difference may be noise. */
export function comparable(ran: RanCall[]): { calls: ComparableCall[]; hasControl: boolean } {
  let model: Action[] | undefined;
  const calls = ran.map(({ trace, events, result }): ComparableCall => {
    const effects = actionsAmong(events, trace.sent);
    const actions = effects.slice(0, MAX_ACTIONS).map(actionOf);
    if (trace.valid && actions.length > 0) model ??= actions;
    const names = namesOf(actions, model ?? []);
    const outputs = new Map<string, CallOutput>();
    for (const [index, { effect, outputs: own }] of actions.entries()) {
      for (const [key, output] of own) outputs.set(`${names[index]} ${key}`, { ...output, effect });
    }
    for (const [key, output] of outputsOfReply(result ?? { content: [trace.detail ?? ""] }))
      outputs.set(key, output);
    const sentText = trace.sent ?? "";
    const steady = new Map([...outputs].map(([key, { text }]) => [key, withoutVolatile(text, sentText)]));
    const [sent, failed] = [sentValue(trace.sent), trace.reply !== "success"];
    return { trace, sent, effects: new CallEffects(effects, sentText), events, failed, outputs, steady };
  });

  const valid = calls.filter(({ trace }) => trace.valid);
  const equals = [...groupBy(valid, ({ trace }) => `${trace.principal} ${trace.sent}`).values()];
  const noisy = new Set(
    equals.flatMap(([first, ...rest]) => rest.flatMap((call) => differingKeys(first, call))),
  );
  for (const { steady } of calls) for (const key of steady.keys()) if (noisy.has(key)) steady.delete(key);
  return { calls, hasControl: equals.some((group) => group.length > 1) };
}

/** The keys of the steady outputs in which two calls differ. */
export function differingKeys({ steady: a }: ComparableCall, { steady: b }: ComparableCall): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key));
}

function actionOf(effect: Effect): Action {
  const outputs = outputsOfAction(effect);
  const traits = [...outputs].flatMap(([key, { text, isPrivate }]) =>
    isPrivate ? [] : [key, ...text.split(/[^\p{L}\p{N}]+/u, 50).map((word) => `${key} ${word}`)],
  );
  return { effect, outputs, traits: new Set(traits) };
}

/** Names each action after the most similar one of the model call, since a lookup may come and go before it. */
function namesOf(actions: Action[], model: Action[]): string[] {
  const pairs = actions.flatMap((action, index) =>
    model.flatMap((other, slot) =>
      action.effect.kind === other.effect.kind ? { index, slot, likeness: likeness(action, other) } : [],
    ),
  );
  const slots = new Map<number, number>();
  const taken = new Set<number>();
  for (const { index, slot } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (slots.has(index) || taken.has(slot)) continue;
    slots.set(index, slot);
    taken.add(slot);
  }
  let next = model.length;
  return actions.map((_, index) => String(slots.get(index) ?? next++));
}

function likeness({ traits: a }: Action, { traits: b }: Action): number {
  let shared = 0;
  for (const trait of a) if (b.has(trait)) shared++;
  return shared / (a.size + b.size - shared);
}
