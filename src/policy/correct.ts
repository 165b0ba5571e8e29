// The one implementation of a policy. An unset key corrects nothing, and only what changes is copied.
import { nearestName } from "../json/nearest.js";
import { appendPointer, memberOf, splitPointer, toPointer } from "../json/pointer.js";
import { isObject, type Json, type JsonObject, mapValues, setOwn } from "../json/value.js";
import type { Shapes } from "../schema/shapes.js";
import { type ComputedDefault, type FieldPlan, isOmitted, type Layout, type Member, Plan } from "./plan.js";
import { ANY_KEY, Scope, UNKNOWN_KEY } from "./scope.js";
import type { Correction, Policy, PolicyKey } from "./types.js";

export interface Corrected {
  value: Json;
  changes: Correction[];
  /** The keys that `onUnknownKey: reject` rejects the call for. They are still in `value`. */
  unknownKeys: { path: string }[];
  /** The paths that have a default, and that `onMissing: keep` left out. */
  unfilled: string[];
}

interface PathStep {
  /** Absent at an unknown key. */
  field: FieldPlan | undefined;
  member?: Member;
  found: Json | undefined;
  isEntry: boolean;
  /** The keys that the parent object lists. */
  siblings?: Iterable<string>;
}

export class Corrector {
  readonly #root: FieldPlan;
  /** The fields whose defaults are being filled. Inside a default, only missing members are corrected. */
  readonly #filling: FieldPlan[] = [];

  constructor(policy: Policy, shapes: Shapes, computedDefault?: ComputedDefault) {
    this.#root = new Plan(shapes, computedDefault).field([shapes.root], Scope.of(policy));
  }

  /** `value` must not nest deeper than `MAX_DEPTH` where the schema is recursive. */
  correct(value: Json): Corrected {
    const log: Corrected = { value, changes: [], unknownKeys: [], unfilled: [] };
    log.value = this.#correct(this.#root, value, "", log);
    return log;
  }

  /**
   * `path` with only the schema's words left in it, since a key that the caller chose is data. A map's key
   * becomes `*`. An unknown key becomes `?`, followed by the known key that it is close to, if any.
   */
  withoutCallerKeys(value: Json, path: string): string {
    const steps = this.#stepsTo(value, path);
    return toPointer(
      splitPointer(path).map((key, depth) => {
        const step = steps[depth];
        if (step === undefined || step.isEntry) return ANY_KEY;
        return step.field ? key : UNKNOWN_KEY + (nearestName(key, step.siblings ?? []) ?? "");
      }),
    );
  }

  /** The key that decides what becomes of the member at `path` of `value`, whether or not the policy sets it. */
  governingKey(value: Json, path: string): PolicyKey | undefined {
    const step = this.#stepsTo(value, path)[splitPointer(path).length - 1];
    if (step === undefined) return undefined;
    const { field, member, found } = step;
    if (found === undefined) return member?.default === undefined ? undefined : "onMissing";
    if (field === undefined) return "onUnknownKey";
    if (member && found === null) return field.allowsNull ? undefined : "onNull";
    if (member && found === "") return "onEmptyString";
    return typeof found === "string" && field.unquote(found) !== undefined ? "onQuoted" : undefined;
  }

  /** Follows `path` for as long as the schema describes what is there. */
  #stepsTo(value: Json, path: string): PathStep[] {
    const steps: PathStep[] = [];
    let step: PathStep = { field: this.#root, found: value, isEntry: false };
    for (const key of splitPointer(path)) {
      const { field, found: parent } = step;
      const found = memberOf(parent, key);
      if (field && Array.isArray(parent))
        step = { field: field.item(Number(key) || 0), found, isEntry: false };
      else if (field?.describesObjects && isObject(parent)) {
        const layout = field.layoutOf(parent);
        const member = layout.byKey.get(key);
        const entry = member ? undefined : layout.entry(key);
        const siblings = layout.byKey.keys();
        step = { field: member?.field ?? entry, member, found, isEntry: entry !== undefined, siblings };
      } else break;
      steps.push(step);
    }
    return steps;
  }

  #correct(field: FieldPlan, sent: Json, path: string, log: Corrected): Json {
    let value = sent;
    if (typeof sent === "string") {
      const after = field.convertsQuoted && this.#filling.length === 0 ? field.unquote(sent) : undefined;
      if (after === undefined) return sent;
      log.changes.push({ path, kind: "converted", cause: "onQuoted", before: sent, after });
      value = after;
    }
    if (Array.isArray(value))
      return field.correctsItems ? this.#correctItems(field, value, path, log) : value;
    if (!isObject(value) || !field.describesObjects) return value;
    return this.#correctMembers(field.layoutOf(value), value, path, log);
  }

  #correctItems(field: FieldPlan, items: Json[], path: string, log: Corrected): Json[] {
    let result = items;
    for (let index = 0; index < items.length; index++) {
      const before = items[index] as Json;
      const itemPlan = field.item(index);
      if (!mayChange(itemPlan, before)) continue;
      const after = this.#correct(itemPlan, before, `${path}/${index}`, log);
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
        else if (!mayChange(member.field, before)) continue;
        else after = this.#correct(member.field, before, path + member.token, log);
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
    const field = layout.entry(key);
    if (field !== undefined) return this.#correct(field, before, path, log);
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
  #defaultFor({ field, token, default: make }: Member, parent: string, log: Corrected): Json | undefined {
    if (make === undefined) return undefined;
    if (field.rules.onMissing === "keep") log.unfilled.push(parent + token);
    // A default that contains itself would never end.
    if (field.rules.onMissing !== "default" || this.#filling.includes(field)) return undefined;
    const made = make();
    if (made === undefined) return undefined;
    const value = copyOf(made);
    if (!mayChange(field, value)) return value;
    this.#filling.push(field);
    try {
      return this.#correct(field, value, parent + token, { ...log, changes: [] });
    } finally {
      this.#filling.pop();
    }
  }
}

function mayChange(field: FieldPlan, value: Json): boolean {
  if (typeof value === "string") return field.convertsQuoted;
  return typeof value === "object" && (field.describesObjects || field.correctsItems);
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
