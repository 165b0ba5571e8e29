import { stringifyExact } from "../json/text.js";
import { isNumeric, type Json, sameValue } from "../json/value.js";
import { allowsTypeOf, membersOf, type Shape } from "../schema/shapes.js";
import { MAX_ITEMS, MAX_LENGTH } from "./limits.js";
import { rangeOf, tidy } from "./numbers.js";
import type { Scenario, Variation } from "./scenarios.js";
import { leastItems, likelyTypes, tupleLength, type Values } from "./values.js";

const PAST_2_53 = 9007199254740993n;

/** The values that one field is tried with. A value that two scenarios share is tried once, under the first. */
export class Variations {
  readonly found: Variation[] = [];
  /** The keywords whose bound is too large to try. */
  readonly untried: string[] = [];
  /** A valid value that is not the default, where there is one. */
  plain: Json | undefined;
  readonly #texts = new Set<string>();

  constructor(
    readonly values: Values,
    readonly shapes: Shape[],
    readonly word: string,
    readonly held: Json | undefined,
  ) {
    const ways = shapes.flatMap((shape) =>
      likelyTypes(shape).map((type) => ({ shape, type, plain: this.#plainValue(shape, type) })),
    );
    this.plain = ways.find(({ plain }) => plain !== undefined && plain !== null)?.plain;
    for (const { shape, type, plain } of ways) this.#addValid(shape, type, plain);
    for (const shape of shapes) this.#add("default", shape.default);
    this.#add("null", null);
    this.#add("empty", "");
    this.#add("zero", 0);
    for (const { shape, type, plain } of ways) {
      if (plain === undefined || plain === null) continue;
      if (membersOf(shape)) this.#varyChoice(shape, plain);
      else if (typeof plain === "string") this.#varyString(shape, plain);
      else if (typeof plain === "number") this.#varyNumber(shape, plain);
      else if (Array.isArray(plain)) this.#varyArray(shape, plain);
      if (isNumeric(plain)) this.#add("quoted-number", String(plain));
      if (typeof plain === "object") this.#add("json-text", stringifyExact(plain));
      if (type !== "boolean") continue;
      this.#add("quoted-true", "true");
      this.#add("quoted-false", "false");
    }
    const isWrong = (value: Json) => !shapes.some((shape) => allowsTypeOf(shape, value));
    this.#add("wrong-type", [`${word}-1`, 10, true, { [word]: 1 }, [1]].find(isWrong));
  }

  #plainValue(shape: Shape, type: string): Json | undefined {
    if (type === "boolean" && !membersOf(shape)) return shape.default !== true;
    if (type !== "array" || membersOf(shape)) return this.values.ofType(shape, type, this.word);
    const length = Math.min(Math.max(leastItems(shape), 1), shape.maxItems ?? Infinity);
    return this.values.array(shape, this.word, length) ?? this.values.ofType(shape, type, this.word);
  }

  #addValid(shape: Shape, type: string, plain: Json | undefined): void {
    const members = membersOf(shape);
    if (members !== undefined) {
      for (const member of members)
        if (member !== null) this.#add("enum-member", member, memberLabel(member));
    } else if (type === "boolean") {
      this.#add("true", true);
      this.#add("false", false);
    } else if (plain !== null && !sameValue(plain, this.held)) this.#add("valid", plain);
  }

  #varyChoice(shape: Shape, plain: Json): void {
    const members = new Set(membersOf(shape));
    if (typeof plain === "number") {
      let miss = plain;
      for (let tries = 0; tries <= members.size && members.has(miss); tries++) miss++;
      this.#add("enum-miss", miss);
    }
    if (typeof plain !== "string") return;
    const recased = [...members].flatMap((member) =>
      typeof member === "string" ? [member.toUpperCase(), member.toLowerCase()] : [],
    );
    this.#add(
      "wrong-case",
      recased.find((text) => !members.has(text)),
    );
    this.#add("enum-miss", `${this.word}-1`);
  }

  #varyString(shape: Shape, plain: string): void {
    const { minLength, maxLength, pattern, format } = shape;
    const { strings } = this.values;
    const sized = (length: number) => strings.plain(shape, this.word, 0, length);
    const anySized = (length: number) => sized(length) ?? "x".repeat(length);
    if (minLength && this.#canTry("minLength", minLength, MAX_LENGTH)) {
      this.#add("at-min-length", sized(minLength));
      this.#add("too-short", anySized(minLength - 1));
    }
    if (maxLength !== undefined && this.#canTry("maxLength", maxLength, MAX_LENGTH - 1)) {
      this.#add("at-max-length", sized(maxLength));
      this.#add("too-long", anySized(maxLength + 1));
    }
    if (pattern !== undefined) {
      const misses = [`${this.word}-1`, `!${plain.slice(1)}`, `${plain.slice(0, -1)}!`, "!", "0", " "];
      const isMiss = (text: string) => !strings.fits({ pattern }, text);
      this.#add("pattern-miss", misses.find(isMiss));
    }
    if (format !== undefined) this.#add("format-miss", `not (a ${format}`);
    if (format !== undefined || pattern !== undefined) return;
    this.#add("number-like", "123");
    this.#add("json-like", '{"a":1}');
    this.#add("padded", ` ${plain} `);
  }

  #varyNumber(shape: Shape, plain: number): void {
    const { least, most, step } = rangeOf(shape);
    const { exclusiveMinimum, exclusiveMaximum, multipleOf } = shape;
    // zod gives every integer these bounds, and `big-integer` tries them.
    if (least > Number.MIN_SAFE_INTEGER) {
      this.#add("at-minimum", least);
      this.#add(
        "below-minimum",
        step || exclusiveMinimum === undefined ? tidy(least - (step ?? 1)) : exclusiveMinimum,
      );
    }
    if (most < Number.MAX_SAFE_INTEGER) {
      this.#add("at-maximum", most);
      this.#add(
        "above-maximum",
        step || exclusiveMaximum === undefined ? tidy(most + (step ?? 1)) : exclusiveMaximum,
      );
    }
    const between = (gap: number) => tidy(plain + gap <= most ? plain + gap : plain - gap);
    if (multipleOf !== undefined) this.#add("multiple-miss", between(multipleOf > 1 ? 1 : multipleOf / 2));
    else {
      this.#add("fraction", between(0.5));
      this.#add("big-integer", PAST_2_53);
    }
    if (Number.isSafeInteger(plain)) this.#addText("point-zero", `${plain}.0`);
    this.#add("boolean-for-number", true);
  }

  #varyArray(shape: Shape, plain: Json[]): void {
    const { minItems, maxItems = shape.items === false ? tupleLength(shape) : undefined } = shape;
    const sized = (length: number) => this.values.array(shape, this.word, length);
    const anySized = (length: number) =>
      sized(length) ?? this.values.array({ ...shape, uniqueItems: false }, this.word, length);
    if (!sameValue(this.held, []) || minItems) this.#add("at-min-items", sized(leastItems(shape)));
    if (minItems) this.#add("too-few-items", sized(minItems - 1));
    if (maxItems !== undefined && this.#canTry("maxItems", maxItems, MAX_ITEMS - 1)) {
      this.#add("at-max-items", sized(maxItems));
      this.#add("too-many-items", anySized(maxItems + 1));
    }
    if (!Array.isArray(plain[0])) this.#add("scalar-for-array", plain[0]);
  }

  #canTry(keyword: string, bound: number, limit: number): boolean {
    if (bound > limit) this.untried.push(keyword);
    return bound <= limit;
  }

  #add(scenario: Scenario, value: Json | undefined, label?: string): void {
    if (value !== undefined) this.#addText(scenario, stringifyExact(value), label);
  }

  #addText(scenario: Scenario, text: string, label?: string): void {
    if (this.#texts.has(text)) return;
    this.#texts.add(text);
    this.found.push({ scenario, text, label });
  }
}

function memberLabel(member: Json): string {
  const name = typeof member === "object" ? "" : String(member);
  return /^[\p{L}\p{N}_.-]{1,40}$/u.test(name) ? `enum=${name}` : "enum-member";
}
