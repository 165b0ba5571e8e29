// The one implementation of a policy. An undecided key corrects nothing, and a value is copied only where it changes.
import { appendPointer, memberOf, splitPointer, toPointer } from "../json/pointer.js";
import { isObject, type Json, type JsonObject, mapValues, setOwn } from "../json/value.js";
import type { Shapes } from "../schema/shapes.js";
import { type ComputedDefault, isOmitted, type Layout, type Member, type Place, Plan } from "./plan.js";
import { ANY_KEY, Scope } from "./scope.js";
import type { Correction, Policy, PolicyKey } from "./types.js";

export interface Corrected {
  value: Json;
  changes: Correction[];
  /** The keys that `onUnknownKey: reject` turns the call away for. They are still in `value`. */
  unknownKeys: { path: string }[];
  /** The paths that have a default, and that `onMissing: keep` left out. */
  unfilled: string[];
}

interface Step {
  /** Absent at an unknown key. */
  place: Place | undefined;
  member?: Member;
  held: Json | undefined;
  isEntry: boolean;
}

export class Corrector {
  readonly #root: Place;
  /** The places whose defaults are being completed. Inside a default, nothing is done but filling. */
  readonly #filling: Place[] = [];

  constructor(policy: Policy, shapes: Shapes, computedDefault?: ComputedDefault) {
    this.#root = new Plan(shapes, computedDefault).place([shapes.root], Scope.of(policy));
  }

  /** `value` must not nest deeper than `MAX_DEPTH` where the schema is recursive. */
  correct(value: Json): Corrected {
    const log: Corrected = { value, changes: [], unknownKeys: [], unfilled: [] };
    log.value = this.#correct(this.#root, value, "", log);
    return log;
  }

  /** `path`, with `*` for each key that the caller chose rather than the schema: a map's keys are data. */
  maskMapKeys(value: Json, path: string): string {
    const steps = this.#stepsTo(value, path);
    return toPointer(
      splitPointer(path).map((key, depth) => (steps[depth]?.isEntry === false ? key : ANY_KEY)),
    );
  }

  /** The key that decides what becomes of the member at `path` of `value`, whether or not the policy sets it. */
  governingKey(value: Json, path: string): PolicyKey | undefined {
    const step = this.#stepsTo(value, path)[splitPointer(path).length - 1];
    if (step === undefined) return undefined;
    const { place, member, held } = step;
    if (held === undefined) return member?.default === undefined ? undefined : "onMissing";
    if (place === undefined) return "onUnknownKey";
    if (member && held === null) return place.allowsNull ? undefined : "onNull";
    if (member && held === "") return "onEmptyString";
    return typeof held === "string" && place.unquote(held) !== undefined ? "onQuoted" : undefined;
  }

  /** Follows `path` for as long as the schema describes what is there. */
  #stepsTo(value: Json, path: string): Step[] {
    const steps: Step[] = [];
    let step: Step = { place: this.#root, held: value, isEntry: false };
    for (const key of splitPointer(path)) {
      const { place, held: holder } = step;
      const held = memberOf(holder, key);
      if (place && Array.isArray(holder))
        step = { place: place.item(Number(key) || 0), held, isEntry: false };
      else if (place?.holdsObjects && isObject(holder)) {
        const layout = place.layoutOf(holder);
        const member = layout.byKey.get(key);
        const entry = member ? undefined : layout.entry(key);
        step = { place: member?.place ?? entry, member, held, isEntry: entry !== undefined };
      } else break;
      steps.push(step);
    }
    return steps;
  }

  #correct(place: Place, sent: Json, path: string, log: Corrected): Json {
    let value = sent;
    if (typeof sent === "string") {
      const after = place.convertsQuoted && this.#filling.length === 0 ? place.unquote(sent) : undefined;
      if (after === undefined) return sent;
      log.changes.push({ path, kind: "converted", cause: "onQuoted", before: sent, after });
      value = after;
    }
    if (Array.isArray(value))
      return place.correctsItems ? this.#correctItems(place, value, path, log) : value;
    if (!isObject(value) || !place.holdsObjects) return value;
    return this.#correctMembers(place.layoutOf(value), value, path, log);
  }

  #correctItems(place: Place, items: Json[], path: string, log: Corrected): Json[] {
    let result = items;
    for (let index = 0; index < items.length; index++) {
      const before = items[index] as Json;
      const itemPlace = place.item(index);
      if (!mayChange(itemPlace, before)) continue;
      const after = this.#correct(itemPlace, before, `${path}/${index}`, log);
      if (after === before) continue;
      if (result === items) result = items.slice();
      result[index] = after;
    }
    return result;
  }

  #correctMembers(layout: Layout, object: JsonObject, path: string, log: Corrected): JsonObject {
    const { members, defaulted } = layout;
    let result = object;
    let nextIndex = 0;
    let defaultedSeen = 0;
    for (const key in object) {
      const before = object[key];
      // Keys mostly come in the schema's order, which saves looking them up.
      let member = nextIndex < members.length ? members[nextIndex] : undefined;
      if (member === undefined || member.key !== key) member = layout.byKey.get(key);
      let after: Json | undefined;
      if (before === undefined) {
        if (member !== undefined) continue;
      } else if (member === undefined) {
        after = this.#correctOther(layout, key, before, appendPointer(path, key), log);
        if (after === before) continue;
      } else {
        nextIndex = member.index + 1;
        if (member.default !== undefined) defaultedSeen++;
        if (isOmitted(member, before) && this.#filling.length === 0)
          after = this.#omit(member, before, path, log);
        else if (!mayChange(member.place, before)) continue;
        else after = this.#correct(member.place, before, path + member.token, log);
        if (after === before) continue;
      }
      if (result === object) result = shallowCopy(object);
      if (after === undefined) delete result[key];
      else setOwn(result, key, after);
    }
    if (defaultedSeen === defaulted.length) return result;
    for (const member of defaulted) {
      if (defaultedSeen > 0 && Object.hasOwn(object, member.key) && object[member.key] !== undefined)
        continue;
      const after = this.#defaultFor(member, path, log);
      if (after === undefined) continue;
      log.changes.push({ path: path + member.token, kind: "filled", cause: "onMissing", after });
      if (result === object) result = shallowCopy(object);
      setOwn(result, member.key, after);
    }
    return result;
  }

  #correctOther(layout: Layout, key: string, before: Json, path: string, log: Corrected): Json | undefined {
    const place = layout.entry(key);
    if (place !== undefined) return this.#correct(place, before, path, log);
    const { onUnknownKey } = layout.owner.scope.child(key).rules;
    if (onUnknownKey === "reject") log.unknownKeys.push({ path });
    if (onUnknownKey !== "drop") return before;
    log.changes.push({ path, kind: "dropped", cause: "onUnknownKey", before });
    return undefined;
  }

  #omit(member: Member, before: Json, parent: string, log: Corrected): Json | undefined {
    const after = this.#defaultFor(member, parent, log);
    const path = parent + member.token;
    const cause = before === null ? "onNull" : "onEmptyString";
    if (after === undefined) log.changes.push({ path, kind: "dropped", cause, before });
    else if (after !== before) log.changes.push({ path, kind: "replaced", cause, before, after });
    return after;
  }

  /** A fresh copy of the default, with the defaults inside it filled too. */
  #defaultFor({ place, token, default: make }: Member, parent: string, log: Corrected): Json | undefined {
    if (make === undefined) return undefined;
    if (place.rules.onMissing === "keep") log.unfilled.push(parent + token);
    // A default that holds itself would never end.
    if (place.rules.onMissing !== "default" || this.#filling.includes(place)) return undefined;
    const value = copyOf(make());
    if (!mayChange(place, value)) return value;
    this.#filling.push(place);
    try {
      return this.#correct(place, value, parent + token, { ...log, changes: [] });
    } finally {
      this.#filling.pop();
    }
  }
}

function mayChange(place: Place, value: Json): boolean {
  if (typeof value === "string") return place.convertsQuoted;
  return typeof value === "object" && (place.holdsObjects || place.correctsItems);
}

/** In V8, adding a key to a spread copy is ten times slower than all of this. */
function shallowCopy(object: JsonObject): JsonObject {
  const copy: JsonObject = {};
  for (const key in object) setOwn(copy, key, object[key] as Json);
  return copy;
}

/** A computed default may be no JSON at all, such as a Date. That is handed on as it is. */
function copyOf(value: Json): Json {
  if (Array.isArray(value)) return value.map(copyOf);
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype
    ? mapValues(value, copyOf)
    : value;
}
