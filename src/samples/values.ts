import { stringifyExact } from "../json/text.js";
import { getOwn, type Json, type JsonObject, MAX_DEPTH, sameValue, setOwn } from "../json/value.js";
import { itemSchema, memberSchema, membersOf, type Shape, type Shapes, typesOf } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { MAX_ITEMS, MAX_VALUES } from "./limits.js";
import { plainNumber } from "./numbers.js";
import { Strings, wordOf } from "./strings.js";

/** Makes the least values that should satisfy the schemas of one tool. Undefined where it finds none. */
export class Values {
  readonly strings = new Strings();
  readonly #open = new Set<Shape>();
  #made = 0;

  constructor(readonly shapes: Shapes) {}

  /** `word` names the field. Each `nth` gives another value, as far as the schema has them. */
  of(schema: Schema, word: string, nth = 0): Json | undefined {
    let fallback: null | undefined;
    for (const shape of this.shapes.of(schema)) {
      for (const type of likelyTypes(shape)) {
        const value = this.ofType(shape, type, word, nth);
        if (value === null) fallback = null;
        else if (value !== undefined) return value;
      }
    }
    return fallback;
  }

  /** Not the default if there is another, since a default that arrives proves nothing. */
  ofType(shape: Shape, type: string, word: string, nth = 0): Json | undefined {
    if (this.#made++ > MAX_VALUES) return undefined;
    const members = membersOf(shape);
    if (members !== undefined) {
      const others = members.filter((member) => member !== null && !sameValue(member, shape.default));
      const ordered = [...others, ...members.filter((member) => !others.includes(member))];
      return ordered[nth % ordered.length];
    }
    if (type === "null") return null;
    if (type === "boolean") return nth % 2 === 1;
    if (type === "object") return this.#object(shape, word, nth);
    if (type === "array") return this.array(shape, word, Math.max(leastItems(shape), nth && 1), nth);
    const scalar = (nth: number) =>
      type === "string" ? this.strings.plain(shape, word, nth) : plainNumber(shape, nth);
    const value = scalar(nth);
    return value === shape.default ? (scalar(nth + 1) ?? value) : value;
  }

  array(shape: Shape, word: string, length: number, nth = 0): Json[] | undefined {
    if (length > MAX_ITEMS) return undefined;
    return this.#inside(shape, () => {
      const items: Json[] = [];
      const seen = new Set<string>();
      for (let next = nth; items.length < length; next++) {
        const schema = itemSchema(shape, items.length) || true;
        const item = this.of(schema, word, next) ?? this.of(schema, word);
        if (item === undefined || next > nth + 2 * length + 2) return undefined;
        if (shape.uniqueItems && seen.size === seen.add(stringifyExact(item)).size) continue;
        items.push(item);
      }
      return items;
    });
  }

  /** A key that the shape takes as a map entry. */
  entryKeys(shape: Shape, nth = 0): string[] {
    const patterns = Object.keys(shape.patternProperties ?? {}).map((pattern): Schema => ({ pattern }));
    const rest = shape.additionalProperties ?? shape.unevaluatedProperties;
    return [...patterns, ...(rest === false ? [] : [true])]
      .map((schema) => this.of({ allOf: [schema, shape.propertyNames ?? true], type: "string" }, "key", nth))
      .filter((key) => typeof key === "string");
  }

  #object(shape: Shape, word: string, nth: number): JsonObject | undefined {
    return this.#inside(shape, () => {
      const object: JsonObject = {};
      const keys = new Set(shape.required);
      const wanted = Math.min(Math.max(shape.minProperties ?? 0, nth && 1), MAX_ITEMS);
      for (const key of Object.keys(shape.properties ?? {})) if (keys.size < wanted) keys.add(key);
      for (let entry = 0; entry < wanted && keys.size < wanted; entry++) {
        for (const key of this.entryKeys(shape, entry).slice(0, 1)) keys.add(key);
      }
      for (const key of keys) {
        for (const needed of dependentsOf(shape, key)) keys.add(needed);
        const [schema, inner] = [memberSchema(shape, key) ?? true, innerWord(word, key)];
        const value = this.of(schema, inner, nth) ?? this.of(schema, inner);
        if (value === undefined) return undefined;
        setOwn(object, key, value);
      }
      return object;
    });
  }

  /** A container that must hold itself has no value. */
  #inside<T>(shape: Shape, make: () => T): T | undefined {
    if (this.#open.has(shape) || this.#open.size >= MAX_DEPTH / 2) return undefined;
    this.#open.add(shape);
    const value = make();
    this.#open.delete(shape);
    return value;
  }
}

/** The word for a member: its own, after the last word of its holder, so that namesakes differ. */
export function innerWord(holder: string, key: string): string {
  return holder === "" ? wordOf(key) : `${holder.slice(holder.lastIndexOf("-") + 1)}-${wordOf(key)}`;
}

export function dependentsOf(shape: Shape, key: string): string[] {
  const needed = getOwn((shape.dependentRequired ?? shape.dependencies) as JsonObject | undefined, key);
  return Array.isArray(needed) ? needed.map(String) : [];
}

export function tupleLength(shape: Shape): number {
  return (Array.isArray(shape.items) ? shape.items : shape.prefixItems)?.length ?? 0;
}

/** Validators want a whole tuple even where the schema that they publish has no `minItems`. */
export function leastItems(shape: Shape): number {
  return shape.minItems ?? Math.min(tupleLength(shape), shape.maxItems ?? Infinity);
}

/** The types that a shape names, or else the one that its keywords speak of. */
export function likelyTypes(shape: Shape): string[] {
  const types = typesOf(shape);
  if (types !== undefined) return types;
  if (shape.properties || shape.required || shape.additionalProperties || shape.patternProperties)
    return ["object"];
  if (shape.items || shape.prefixItems || shape.minItems) return ["array"];
  const bound = shape.minimum ?? shape.maximum ?? shape.exclusiveMinimum ?? shape.exclusiveMaximum;
  return (bound ?? shape.multipleOf) === undefined ? ["string"] : ["number"];
}
