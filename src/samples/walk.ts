import { appendPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type Json, type JsonObject } from "../json/value.js";
import { defaultOf } from "../schema/fields.js";
import { itemSchema, memberSchema, membersOf, type Shape } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { MAX_FIELDS } from "./limits.js";
import { misspell } from "./misspell.js";
import type { Scenario } from "./scenarios.js";
import type { Sample } from "./types.js";
import { innerWord, leastItems, likelyTypes, tupleLength, type Values } from "./values.js";
import { Variations } from "./variations.js";

const UNKNOWN_KEY = "unknown_key";

/** A place in the arguments. A sample's text is `before`, a value and `after`, so nothing is written twice. */
interface Place {
  pointer: string;
  word: string;
  before: string;
  after: string;
}

/** An object or array whose members are still to be varied. */
interface Holder extends Place {
  shape: Shape;
  value: JsonObject | Json[];
  outer?: Holder;
  /** The way here has entered a recursive schema for the second time. */
  hasRecurred: boolean;
}

/** Varies every field of one tool, level by level, so that a cap cuts the deepest first. */
export class Walk {
  readonly samples: Sample[] = [];
  /** Pointers of the fields for which no valid value was found. */
  readonly unreached: string[] = [];
  /** Bounds too large to try, each as the field's pointer and the keyword. */
  readonly untried: string[] = [];
  isCut = false;
  readonly #holders: Holder[] = [];
  readonly #ids = new Map<string, number>();
  #fields = 0;

  constructor(
    readonly tool: string,
    readonly values: Values,
    base: JsonObject,
    baseText: string,
  ) {
    this.#add("", "base", baseText);
    this.#add("", "no-arguments", undefined);
    this.#enter(values.shapes.root, { pointer: "", word: "", before: "", after: "" }, base, undefined);
    for (const holder of this.#holders) {
      if (Array.isArray(holder.value)) this.#varyItems(holder, holder.value);
      else this.#varyMembers(holder, holder.value);
    }
  }

  /** Queues each kind of object or array that the place may hold. */
  #enter(schema: Schema, place: Place, held: Json | undefined, outer: Holder | undefined): void {
    const { values } = this;
    const [heldShape] = held === undefined ? [] : values.shapes.fitting(schema, held);
    for (const shape of values.shapes.of(schema)) {
      const recurs = isInside(outer, shape);
      if (membersOf(shape) || (recurs && outer?.hasRecurred)) continue;
      const types = outer === undefined ? ["object"] : likelyTypes(shape);
      const own = shape === heldShape ? held : undefined;
      const queue = (value: Json | undefined) => {
        if (typeof value !== "object" || value === null) return;
        this.#holders.push({ ...place, shape, value, outer, hasRecurred: recurs || !!outer?.hasRecurred });
      };
      if (types.includes("object")) {
        const value = isObject(own) ? own : values.ofType(shape, "object", place.word);
        if (outer === undefined && value !== held && value) this.#add("", "valid", stringifyExact(value));
        queue(value);
      }
      if (types.includes("array")) {
        const wanted = Math.max(leastItems(shape), tupleLength(shape) + (hasRest(shape) ? 1 : 0));
        const length = Math.min(wanted, shape.maxItems ?? Infinity);
        queue(Array.isArray(own) && own.length >= length ? own : values.array(shape, place.word, length));
      }
    }
  }

  #varyItems(holder: Holder, items: Json[]): void {
    const { shape, pointer, word } = holder;
    const { heads, tails } = cuts(items.map(stringifyExact));
    const varied = Math.min(items.length, tupleLength(shape) + (hasRest(shape) ? 1 : 0));
    for (let index = 0; index < varied; index++) {
      const before = `${holder.before}[${heads[index]}`;
      const after = `${tails[index + 1]}]${holder.after}`;
      const place = { pointer: appendPointer(pointer, index), word, before, after };
      this.#varyField(itemSchema(shape, index), place, items[index], holder);
    }
  }

  #varyMembers(holder: Holder, object: JsonObject): void {
    const { shape } = holder;
    const present = Object.keys(object);
    const positions = new Map(present.map((key, index) => [key, index]));
    const { heads, tails } = cuts(present.map((key) => memberText(key, object[key] as Json)));
    /** The text around the member at `index`, or around a new last one. */
    const around = (index = present.length) => ({
      open: `${holder.before}{${heads[index]}`,
      close: `${tails[index + 1] ?? ""}}${holder.after}`,
    });
    const without = (index: number | undefined) => {
      const members = present.flatMap((key, at) =>
        at === index ? [] : memberText(key, object[key] as Json),
      );
      return `${holder.before}{${members.join(",")}}${holder.after}`;
    };
    const isUnknown = (key: string) => getOwn(shape.properties, key) === undefined && !positions.has(key);
    const required = new Set(shape.required);
    const named = new Set([...Object.keys(shape.properties ?? {}), ...required]);
    const entries = isMap(shape) ? this.values.entryKeys(shape) : [];

    for (const key of new Set([...named, ...entries])) {
      const schema = memberSchema(shape, key) ?? true;
      const index = positions.get(key);
      const { open, close } = around(index);
      const pointer = appendPointer(holder.pointer, key);
      if (index !== undefined || defaultOf(this.values.shapes.of(schema)) !== undefined) {
        this.#add(pointer, "missing", without(index));
      }
      const place = {
        pointer,
        word: innerWord(holder.word, key),
        before: `${open}${JSON.stringify(key)}:`,
        after: close,
      };
      const plain = this.#varyField(schema, place, getOwn(object, key), holder);
      const wrong = misspell(key);
      if (plain !== undefined && named.has(key) && isUnknown(wrong) && !isMap(shape)) {
        const path = appendPointer(holder.pointer, wrong);
        this.#add(pointer, "misspelled", open + memberText(wrong, plain) + close, path);
      }
    }
    if (isUnknown(UNKNOWN_KEY)) {
      const { open, close } = around();
      const path = appendPointer(holder.pointer, UNKNOWN_KEY);
      this.#add(holder.pointer, "unknown-key", open + memberText(UNKNOWN_KEY, "unknown-1") + close, path);
    }
  }

  /** Gives the field's plain value. */
  #varyField(schema: Schema, place: Place, held: Json | undefined, holder: Holder): Json | undefined {
    this.isCut ||= ++this.#fields > MAX_FIELDS;
    if (this.isCut) return undefined;
    const { pointer, word, before, after } = place;
    const shapes = this.values.shapes.of(schema);
    const { found, plain, untried } = new Variations(this.values, shapes, word, held);
    for (const { scenario, text, label } of found)
      this.#add(pointer, scenario, before + text + after, pointer, label);
    for (const keyword of untried) this.untried.push(`${pointer.slice(1)} ${keyword}`);
    if (plain === undefined && shapes.some((shape) => shape.type !== "null")) this.unreached.push(pointer);
    this.#enter(schema, place, held, holder);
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

const memberText = (key: string, value: Json) => `${JSON.stringify(key)}:${stringifyExact(value)}`;

/** For each index, the members before it with a comma after each, and those from it on with a comma before each. */
function cuts(members: string[]): { heads: string[]; tails: string[] } {
  const whole = `,${members.join(",")},`;
  const heads = [""];
  const tails = [members.length === 0 ? "" : whole.slice(0, -1)];
  let end = 0;
  for (const member of members) {
    end += member.length + 1;
    heads.push(whole.slice(1, end + 1));
    tails.push(whole.slice(end, -1));
  }
  return { heads, tails };
}

const says = (schema: unknown) => isObject(schema) && Object.keys(schema).length > 0;

function isMap(shape: Shape): boolean {
  return says(shape.additionalProperties ?? shape.unevaluatedProperties) || says(shape.patternProperties);
}

function hasRest(shape: Shape): boolean {
  return says(itemSchema(shape, tupleLength(shape)));
}

/** Shapes are copies, but they share what they hold with the schema that they came from. */
function isInside(holder: Holder | undefined, shape: Shape): boolean {
  const inner = (each: Shape) =>
    each.properties ?? each.prefixItems ?? each.items ?? each.additionalProperties;
  for (let outer = holder; outer !== undefined; outer = outer.outer) {
    if (outer.shape === shape || (typeof inner(shape) === "object" && inner(outer.shape) === inner(shape)))
      return true;
  }
  return false;
}
