import { stringifyExact } from "../json/text.js";
import { type Json, type JsonObject, MAX_DEPTH, sameValue, setOwn } from "../json/value.js";
import type { Reference } from "../schema/reference.js";
import { allowsTypeOf, itemSchema, memberSchema, membersOf, type Shape } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { MAX_ITEMS, MAX_PARTS, MAX_PARTS_OF_VALUE } from "./limits.js";
import { innerWord } from "./names.js";
import { plainNumber } from "./numbers.js";
import { containedItems, dependentsOf, leastItems, likelyTypes } from "./outline.js";
import { Strings } from "./strings.js";

/** Keywords that a shape can't be trusted to keep. Under these, a value is checked and another is tried. */
const UNPLANNED = ["oneOf", "not", "if", "contains", "dependentSchemas", "dependencies", "maxProperties"];
const TRIES = 4;

/** Towards the cap on parts, a string counts one for each of this many characters. */
const CHARACTERS_A_PART = 16;

/** Makes the smallest values that satisfy the schemas of one tool. Each method gives undefined where it finds none. */
export class Values {
  readonly strings = new Strings();
  readonly #mustCheck: boolean;
  readonly #choices = new Map<Shape, Json[]>();
  readonly #open = new Set<Shape>();
  #parts = 0;
  #partsAllowed = MAX_PARTS;

  constructor(readonly reference: Reference) {
    this.#mustCheck = UNPLANNED.some((keyword) => reference.uses(keyword));
  }

  get isSpent(): boolean {
    return this.#parts > MAX_PARTS;
  }

  /** `word` names the field. Each `nth` gives another value, as far as the schema has them. */
  of(schema: Schema, word: string, nth = 0): Json | undefined {
    const shapes = this.reference.shapes.of(schema);
    let fallback: null | undefined;
    for (let turn = 0; turn < shapes.length; turn++) {
      const shape = shapes[(turn + nth) % shapes.length] as Shape;
      for (const type of likelyTypes(shape)) {
        const value = this.ofShape(schema, shape, type, word, nth);
        if (value === null) fallback = null;
        else if (value !== undefined) return value;
      }
    }
    return fallback;
  }

  /** A value of one type, for one of the shapes of `schema`. */
  ofShape(schema: Schema, shape: Shape, type: string, word: string, nth = 0): Json | undefined {
    if (!this.#mustCheck) return this.#make(shape, type, word, nth);
    for (let next = nth; next < nth + TRIES; next++) {
      for (const way of this.#waysThroughIf(shape)) {
        const value = this.#make(way, type, word, next);
        if (value === undefined && way === shape && shape.if === undefined) return undefined;
        if (value !== undefined && this.reference.isValidUnder(schema, value)) return value;
      }
    }
    return undefined;
  }

  /** Items past those that the shape allows are of any type. */
  array(shape: Shape, word: string, length: number, nth = 0): Json[] | undefined {
    if (length > MAX_ITEMS + 1) return undefined;
    const contained = containedItems(shape);
    return this.#inside(shape, () => {
      const items: Json[] = [];
      const seen = new Set<string>();
      for (let next = nth; items.length < length; next++) {
        const own = itemSchema(shape, items.length) || true;
        const schema = items.length < contained ? { allOf: [own, shape.contains as Schema] } : own;
        const item = this.#nthOrFirst(schema, word, next);
        if (item === undefined || next > nth + 2 * length + TRIES) return undefined;
        if (!shape.uniqueItems || seen.size < seen.add(stringifyExact(item)).size) items.push(item);
      }
      return items;
    });
  }

  /** A key for each kind of entry that the shape takes as a map. */
  entryKeys(shape: Shape, nth = 0): string[] {
    const kinds: Schema[] = Object.keys(shape.patternProperties ?? {}).map((pattern) => ({ pattern }));
    const rest = shape.additionalProperties ?? shape.unevaluatedProperties;
    if (rest ?? kinds.length === 0) kinds.push(true);
    return kinds
      .map((kind) => this.of({ allOf: [kind, shape.propertyNames ?? true], type: "string" }, "key", nth))
      .filter((key) => typeof key === "string");
  }

  member(shape: Shape, word: string, key: string, nth = 0): Json | undefined {
    return this.#nthOrFirst(memberSchema(shape, key) ?? true, innerWord(word, key), nth);
  }

  #nthOrFirst(schema: Schema, word: string, nth: number): Json | undefined {
    const value = this.of(schema, word, nth);
    return value === undefined && nth > 0 ? this.of(schema, word) : value;
  }

  /** Not the default if there is another value, since a default that arrives proves nothing. */
  #make(shape: Shape, type: string, word: string, nth: number): Json | undefined {
    if (++this.#parts > this.#partsAllowed) return undefined;
    const choices = this.#choicesOf(shape);
    if (choices !== undefined) return choices[nth % choices.length];
    if (type === "null") return null;
    // False first, since a flag most often switches on something drastic.
    if (type === "boolean") return nth % 2 === 1;
    if (type === "object") return this.#object(shape, word, nth);
    if (type === "array") {
      const length = Math.max(leastItems(shape), Math.min(nth, 1, shape.maxItems ?? 1));
      return this.array(shape, word, length, nth);
    }
    const scalar = (nth: number) =>
      type === "string" ? this.strings.plain(shape, word, nth) : plainNumber(shape, nth);
    const value = scalar(nth);
    if (typeof value === "string") this.#parts += Math.floor(value.length / CHARACTERS_A_PART);
    return value !== undefined && value === shape.default ? (scalar(nth + 1) ?? value) : value;
  }

  #choicesOf(shape: Shape): Json[] | undefined {
    const members = membersOf(shape);
    if (members === undefined || this.#choices.has(shape)) return this.#choices.get(shape);
    const lateness = (member: Json) => (member === null ? 2 : Number(sameValue(member, shape.default)));
    const choices = members.filter((member) => shape.type === undefined || allowsTypeOf(shape, member));
    this.#choices.set(shape, choices);
    return choices.sort((a, b) => lateness(a) - lateness(b));
  }

  #object(shape: Shape, word: string, nth: number): JsonObject | undefined {
    return this.#inside(shape, () => {
      const object: JsonObject = {};
      const keys = new Set(shape.required);
      const wanted = Math.max(shape.minProperties ?? 0, Math.min(nth, 1, shape.maxProperties ?? 1));
      if (wanted > MAX_ITEMS) return undefined;
      for (const key of keys.size < wanted ? Object.keys(shape.properties ?? {}) : []) {
        if (keys.size < wanted) keys.add(key);
      }
      for (let entry = 0; entry < (shape.minProperties ?? 0) && keys.size < wanted; entry++) {
        for (const key of this.entryKeys(shape, entry).slice(0, 1)) keys.add(key);
      }
      for (const key of keys) {
        for (const needed of dependentsOf(shape, key)) keys.add(needed);
        const value = this.member(shape, word, key, nth);
        if (value === undefined) return undefined;
        setOwn(object, key, value);
      }
      return object;
    });
  }

  /** The shape as it is, and then with each branch of its `if` taken. */
  *#waysThroughIf(shape: Shape): Iterable<Shape> {
    yield shape;
    if (shape.if === undefined) return;
    for (const parts of [[shape.if, shape.then ?? true], [shape.else ?? true]]) {
      yield* this.reference.shapes.of({ allOf: [shape, ...(parts as Schema[])] });
    }
  }

  /** A container that must contain itself has no value, and one that is too large leaves room for the others. */
  #inside<T>(shape: Shape, make: () => T): T | undefined {
    if (this.#open.has(shape) || this.#open.size >= MAX_DEPTH / 2) return undefined;
    if (this.#open.size === 0) this.#partsAllowed = Math.min(this.#parts + MAX_PARTS_OF_VALUE, MAX_PARTS);
    this.#open.add(shape);
    const value = make();
    this.#open.delete(shape);
    if (this.#open.size === 0) this.#partsAllowed = MAX_PARTS;
    return value;
  }
}
