import { appendPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type Json, type JsonObject } from "../json/value.js";
import { defaultOf } from "../schema/fields.js";
import { itemSchema, memberSchema, membersOf, type Shape, type Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { type Around, Frame } from "./frame.js";
import { MAX_FIELDS, MAX_LEVELS } from "./limits.js";
import { innerWord, misspell } from "./names.js";
import { dependentsOf, distinctItems, isMap, leastItems, likelyTypes, mostItems } from "./outline.js";
import type { Scenario } from "./scenarios.js";
import type { Sample } from "./types.js";
import type { Values } from "./values.js";
import { Variations } from "./variations.js";

const UNKNOWN_KEY = "unknown_key";

/** Where one value stands in the arguments' text. */
interface Slot extends Around {
  pointer: string;
  /** What its strings are made from. */
  word: string;
}

/** An object or array whose members are to be varied. */
interface Parent {
  slot: Slot;
  shape: Shape;
  value: JsonObject | Json[];
  /** What it and the parents around it are made of, to tell when a schema recurs. */
  ancestry: unknown[];
  hasRecurred: boolean;
}

/** Varies every field of one tool, level by level, so that a cap cuts the deepest first. */
export class Walk {
  readonly samples: Sample[] = [];
  /** Fields for which no valid value was found. */
  readonly unreached = new Set<string>();
  /** Bounds too large to try, each as a field and a keyword. */
  readonly untried = new Set<string>();
  /** There are more fields or levels than were varied. */
  isCut = false;
  readonly #shapes: Shapes;
  readonly #parents: Parent[] = [];
  readonly #ids = new Map<string, number>();
  /** The schemas that each pointer was varied under: branches of a union often share a field. */
  readonly #varied = new Map<string, Set<Schema>>();
  #fields = 0;

  constructor(
    readonly tool: string,
    readonly values: Values,
    base: JsonObject,
    baseText: string,
  ) {
    this.#shapes = values.reference.shapes;
    this.#add("", "base", baseText);
    this.#add("", "no-arguments", undefined);
    this.#enter(this.#shapes.root, { pointer: "", word: "", before: "", after: "" }, base, undefined);
    for (const { value } of this.#parents) if (value !== base) this.#add("", "valid", stringifyExact(value));
    for (const parent of this.#parents) {
      if (Array.isArray(parent.value)) this.#varyItems(parent, parent.value);
      else this.#varyMembers(parent, parent.value);
    }
    // Last, so that whatever differs from the first is a time, an id or the server's state.
    this.#add("", "base-again", baseText);
  }

  /** Queues each kind of object or array that the slot may take. A recursive schema is entered twice. */
  #enter(schema: Schema, slot: Slot, current: Json | undefined, outer: Parent | undefined): void {
    const [currentShape] = current === undefined ? [] : this.#shapes.fitting(schema, current);
    for (const shape of this.#shapes.of(schema)) {
      const contents = contentsOf(shape);
      const recurs = outer?.ancestry.includes(contents) ?? false;
      if (membersOf(shape) || (recurs && outer?.hasRecurred)) continue;
      for (const type of outer === undefined ? ["object"] : likelyTypes(shape)) {
        const value = this.#container(
          schema,
          shape,
          type,
          slot,
          shape === currentShape ? current : undefined,
        );
        if (typeof value !== "object" || value === null) continue;
        const ancestry = [...(outer?.ancestry ?? []), contents];
        if (ancestry.length > MAX_LEVELS || this.#parents.length > MAX_FIELDS) this.isCut = true;
        else
          this.#parents.push({ slot, shape, value, ancestry, hasRecurred: recurs || !!outer?.hasRecurred });
      }
    }
  }

  /** The least object or array in which every member can be varied: what is there already, if that will do. */
  #container(
    schema: Schema,
    shape: Shape,
    type: string,
    { pointer, word }: Slot,
    current: Json | undefined,
  ): Json | undefined {
    if (type === "object")
      return isObject(current) ? current : this.values.ofShape(schema, shape, type, word);
    if (type !== "array") return undefined;
    const length = Math.min(Math.max(leastItems(shape), distinctItems(shape)), mostItems(shape));
    const array =
      Array.isArray(current) && current.length >= length ? current : this.values.array(shape, word, length);
    if (array === undefined) this.unreached.add(pointer.slice(1));
    return array;
  }

  #varyItems(parent: Parent, items: Json[]): void {
    const { shape, slot } = parent;
    const frame = new Frame(slot, "[]", items.map(stringifyExact));
    for (const [index, item] of items.slice(0, distinctItems(shape)).entries()) {
      const inner = {
        ...frame.around(index),
        pointer: appendPointer(slot.pointer, index),
        word: slot.word,
      };
      this.#varyField(itemSchema(shape, index), inner, item, parent);
    }
  }

  #varyMembers(parent: Parent, object: JsonObject): void {
    const { shape, slot } = parent;
    const entries = Object.entries(object);
    const positions = new Map(entries.map(([key], index) => [key, index]));
    const frame = new Frame(
      slot,
      "{}",
      entries.map(([key, value]) => memberText(key, value)),
    );
    const named = new Set([...Object.keys(shape.properties ?? {}), ...(shape.required ?? [])]);
    const isUnknown = (key: string) => !named.has(key) && !positions.has(key);

    for (const key of new Set([...named, ...(isMap(shape) ? this.values.entryKeys(shape) : [])])) {
      const schema = memberSchema(shape, key) ?? true;
      const index = positions.get(key);
      const pointer = appendPointer(slot.pointer, key);
      if (index !== undefined || defaultOf(this.#shapes.of(schema)) !== undefined) {
        this.#add(pointer, "missing", frame.without(index));
      }
      const around = frame.around(index);
      const after = this.#dependentsText(parent, key, positions) + around.after;
      const inner = {
        pointer,
        word: innerWord(slot.word, key),
        before: `${around.before}${JSON.stringify(key)}:`,
        after,
      };
      const plain = this.#varyField(schema, inner, getOwn(object, key), parent);
      const wrong = misspell(key);
      if (plain === undefined || !named.has(key) || !isUnknown(wrong) || isMap(shape)) continue;
      const text = around.before + memberText(wrong, plain) + after;
      this.#add(pointer, "misspelled", text, appendPointer(slot.pointer, wrong));
    }
    if (isUnknown(UNKNOWN_KEY)) {
      const { before, after } = frame.around();
      const text = before + memberText(UNKNOWN_KEY, "unknown-1") + after;
      this.#add(slot.pointer, "unknown-key", text, appendPointer(slot.pointer, UNKNOWN_KEY));
    }
  }

  /** The members that must come along with `key`. */
  #dependentsText({ shape, slot }: Parent, key: string, present: Map<string, number>): string {
    const absent = dependentsOf(shape, key).filter((needed) => needed !== key && !present.has(needed));
    return absent
      .map((needed) => `,${memberText(needed, this.values.member(shape, slot.word, needed) ?? null)}`)
      .join("");
  }

  /** Gives the field's plain value, unless the field was left alone. */
  #varyField(schema: Schema, slot: Slot, current: Json | undefined, parent: Parent): Json | undefined {
    const { pointer, word, before, after } = slot;
    const schemas = this.#varied.get(pointer) ?? new Set();
    if (schemas.has(schema)) return undefined;
    this.#varied.set(pointer, schemas.add(schema));
    if (++this.#fields > MAX_FIELDS || this.values.isSpent) {
      this.isCut = true;
      return undefined;
    }
    const { found, plain, untried } = new Variations(this.values, schema, word, current);
    for (const { scenario, text, label } of found)
      this.#add(pointer, scenario, before + text + after, pointer, label);
    for (const keyword of untried) this.untried.add(`${pointer.slice(1)} (${keyword})`);
    if (plain === undefined && this.#shapes.of(schema).length > 0) this.unreached.add(pointer.slice(1));
    this.#enter(schema, slot, current, parent);
    return plain;
  }

  #add(
    pointer: string,
    scenario: Scenario,
    text: string | undefined,
    path = pointer,
    label: string = scenario,
  ): void {
    const name = `${this.tool}${pointer}:${label}`;
    const count = (this.#ids.get(name) ?? 0) + 1;
    this.#ids.set(name, count);
    const id = count === 1 ? name : `${name}+${count}`;
    this.samples.push({ id, tool: this.tool, text, origin: "generated", scenario, path });
  }
}

function memberText(key: string, value: Json): string {
  return `${JSON.stringify(key)}:${stringifyExact(value)}`;
}

/** A shape may be a copy, but it shares its subschemas with the schema that it came from. */
function contentsOf(shape: Shape): unknown {
  const inner = [shape.properties, shape.prefixItems, shape.items, shape.additionalProperties];
  return inner.find((each) => typeof each === "object") ?? {};
}
