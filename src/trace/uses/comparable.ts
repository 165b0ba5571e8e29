// Makes one tool's calls comparable: the same action gets the same keys in each, and noise is set aside.
import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import type { Json, JsonObject } from "../../json/value.js";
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

/** A handler that loops shows nothing new after this many actions. */
const MAX_ACTIONS = 20;

interface Action {
  effect: Effect;
  outputs: Outputs;
}

/** What a tool's calls have in common. */
interface Norm {
  /** The actions of the first valid call that has any. */
  model: Action[];
  /** The keys of the outputs in which calls with equal arguments differ. */
  noisy: Set<string>;
}

/** Each view of the call is made when it is first asked for, since most given samples are compared with nothing. */
export class ComparableCall implements Call {
  readonly trace: Trace;
  readonly events: readonly CallEvent[];
  readonly effects: CallEffects;
  readonly #result: JsonObject | undefined;
  readonly #norm: Norm;
  #sent: Json | undefined;
  #outputs: Map<string, CallOutput> | undefined;
  #steady: Map<string, string> | undefined;

  constructor({ trace, events, result }: RanCall, norm: Norm) {
    this.trace = trace;
    this.events = events;
    this.effects = new CallEffects(actionsAmong(events, trace.sent), trace.sent ?? "");
    this.#result = result;
    this.#norm = norm;
  }

  get failed(): boolean {
    return this.trace.reply !== "success";
  }

  get sent(): Json {
    this.#sent ??= sentValue(this.trace.sent);
    return this.#sent;
  }

  /** Those of the actions in their order, then the reply's. */
  get outputs(): Map<string, CallOutput> {
    if (this.#outputs) return this.#outputs;
    this.#outputs = new Map();
    const actions = actionsOf(this.effects.list);
    const names = namesOf(actions, this.#norm.model);
    for (const [index, { effect, outputs }] of actions.entries()) {
      for (const [key, output] of outputs) this.#outputs.set(`${names[index]} ${key}`, { ...output, effect });
    }
    for (const [key, output] of outputsOfReply(this.#result ?? { content: [this.trace.detail ?? ""] }))
      this.#outputs.set(key, output);
    return this.#outputs;
  }

  /** The text of each output that two equal calls agree on, with times and ids masked. */
  get steady(): Map<string, string> {
    this.#steady ??= new Map(
      [...this.outputs]
        .filter(([key]) => !this.#norm.noisy.has(key))
        .map(([key, { text }]) => [key, withoutVolatile(text, this.effects.sentText)]),
    );
    return this.#steady;
  }
}

/** `hasControl` says that two calls had equal arguments. Without that, any difference may be noise. */
export function comparable(ran: RanCall[]): { calls: ComparableCall[]; hasControl: boolean } {
  const valid = ran.filter(({ trace }) => trace.valid);
  const acting = valid.find(({ trace, events }) => actionsAmong(events, trace.sent).length > 0);
  const model = acting ? actionsOf(actionsAmong(acting.events, acting.trace.sent)) : [];
  const repeated = [...groupBy(valid, ({ trace }) => `${trace.principal} ${trace.sent}`).values()].filter(
    (group) => group.length > 1,
  );
  const noisy = new Set(
    repeated.flatMap((group) => {
      const [first, ...rest] = group.map((each) => new ComparableCall(each, { model, noisy: new Set() }));
      return rest.flatMap((call) => differingKeys(first as ComparableCall, call));
    }),
  );
  const norm = { model, noisy };
  return { calls: ran.map((each) => new ComparableCall(each, norm)), hasControl: repeated.length > 0 };
}

/** The keys of the steady outputs in which two calls differ. */
export function differingKeys({ steady: a }: ComparableCall, { steady: b }: ComparableCall): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key));
}

const actionsOf = (effects: Effect[]) =>
  effects.slice(0, MAX_ACTIONS).map((effect) => ({ effect, outputs: outputsOfAction(effect) }));

/** An action's parts, by which it is recognised in another call. */
const traitsOf = oncePer(({ outputs }: Action) => {
  const traits = [...outputs].flatMap(([key, { text, isPrivate }]) =>
    isPrivate ? [] : [key, ...text.split(/[^\p{L}\p{N}]+/u, 50).map((word) => `${key} ${word}`)],
  );
  return new Set(traits);
});

/** Names each action after the most similar one of the model call, since a lookup may come and go before it. */
function namesOf(actions: Action[], model: Action[]): string[] {
  if (actions.length === 1 && model.length === 1 && actions[0]?.effect.kind === model[0]?.effect.kind)
    return ["0"];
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

function likeness(action: Action, other: Action): number {
  const [a, b] = [traitsOf(action), traitsOf(other)];
  let shared = 0;
  for (const trait of a) if (b.has(trait)) shared++;
  return shared / (a.size + b.size - shared);
}
