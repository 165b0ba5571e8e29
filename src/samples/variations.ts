import { stringifyExact } from "../json/text.js";
import { isNumeric, type Json, sameValue } from "../json/value.js";
import { defaultOf } from "../schema/fields.js";
import { allowsTypeOf, membersOf, type Shape } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { isInFormat } from "../schema/validator.js";
import { formatOf } from "./formats.js";
import { MAX_ITEMS, MAX_LENGTH } from "./limits.js";
import { outsideOf, rangeOf, tidy } from "./numbers.js";
import { leastItems, likelyTypes, mostItems } from "./outline.js";
import type { Scenario, Variation } from "./scenarios.js";
import { isFreeText, numberProbes, stringProbes } from "./use-probes.js";
import type { Values } from "./values.js";

const PAST_2_53 = 9007199254740993n;

/** The values that one field is tried with. A value that two scenarios share is tried once, under the first. */
export class Variations {
  readonly found: Variation[] = [];
  /** The keywords whose bound is too large to try. */
  readonly untried: string[] = [];
  /** A valid value, and where there is one, neither null nor the default. */
  readonly plain: Json | undefined;
  readonly #shapes: Shape[];
  readonly #texts = new Set<string>();

  /** `current` is what the field's parent has there already, if anything. */
  constructor(
    readonly values: Values,
    readonly schema: Schema,
    readonly word: string,
    readonly current: Json | undefined,
  ) {
    const shapes = values.reference.shapes.of(schema);
    this.#shapes = shapes;
    const ways = shapes.flatMap((shape) =>
      likelyTypes(shape).map((type) => ({ shape, type, plain: this.#plainValue(shape, type) })),
    );
    const advertised = defaultOf(shapes);
    const plains = ways.map(({ plain }) => plain).filter((plain) => plain !== undefined);
    const distinctive = plains.filter((plain) => plain !== null && !sameValue(plain, advertised));
    this.plain = [...distinctive, ...plains, current][0];

    for (const { shape, type, plain } of ways) this.#addValid(shape, type, plain);
    this.#add("default", advertised);
    this.#add("null", null);
    this.#addText("empty", "");
    this.#add("zero", 0);
    this.#varyChoices(shapes.flatMap((shape) => membersOf(shape) ?? []));
    for (const { shape, plain } of ways)
      if (!membersOf(shape)) this.#vary(shape, plain ?? this.#currentFor(shape));
    const isWrong = (value: Json) => !shapes.some((shape) => allowsTypeOf(shape, value));
    this.#add("wrong-type", [`${word}-1`, 10, true, { [word]: 1 }, [1]].find(isWrong));
    if (typeof this.plain === "string") this.#add("object-for-string", [{ a: 1 }].find(isWrong));
  }

  #plainValue(shape: Shape, type: string): Json | undefined {
    const nth = type === "boolean" && shape.default !== true && !membersOf(shape) ? 1 : 0;
    const least = this.values.ofShape(this.schema, shape, type, this.word, nth);
    const mayGrow = Array.isArray(least) && least.length === 0 && !membersOf(shape) && mostItems(shape) > 0;
    return (mayGrow ? this.values.array(shape, this.word, 1) : undefined) ?? least;
  }

  #currentFor(shape: Shape): Json | undefined {
    return this.current !== undefined && allowsTypeOf(shape, this.current) ? this.current : undefined;
  }

  #addValid(shape: Shape, type: string, plain: Json | undefined): void {
    const members = membersOf(shape);
    if (members !== undefined) {
      for (const member of members)
        if (member !== null) this.#add("enum-member", member, memberLabel(member));
    } else if (type === "boolean") {
      this.#add("true", true);
      this.#add("false", false);
    } else if (plain !== null && !sameValue(plain, this.current)) this.#add("valid", plain);
  }

  #vary(shape: Shape, plain: Json | undefined): void {
    if (typeof plain === "string") this.#varyString(shape, plain);
    else if (typeof plain === "number") this.#varyNumber(shape, plain);
    else if (Array.isArray(plain)) this.#varyArray(shape, plain);
    this.#quote(plain);
  }

  #quote(plain: Json | undefined): void {
    if (isNumeric(plain)) this.#addText("quoted-number", String(plain));
    else if (typeof plain === "boolean") {
      this.#addText("quoted-true", "true");
      this.#addText("quoted-false", "false");
    } else if (typeof plain === "object" && plain !== null) this.#addText("json-text", stringifyExact(plain));
  }

  #varyChoices(choices: Json[]): void {
    if (choices.length === 0) return;
    const members = new Set(choices);
    const isMiss = (value: Json) => !members.has(value);
    const texts = choices.filter((choice) => typeof choice === "string");
    const numbers = choices.filter((choice) => typeof choice === "number");
    this.#addText(
      "wrong-case",
      texts.flatMap((text) => [text.toUpperCase(), text.toLowerCase()]).find(isMiss),
    );
    if (texts.length > 0) this.#addText("enum-miss", [`${this.word}-1`, `${texts[0]}-1`].find(isMiss));
    this.#add("enum-miss", numbers.map((number) => number + 1).find(isMiss));
    if (members.has(true) || members.has(false)) this.#add("enum-miss", [true, false].find(isMiss));
    this.#quote(choices.find((choice) => choice !== null && typeof choice !== "string"));
  }

  #varyString(shape: Shape, plain: string): void {
    const { minLength, maxLength, pattern } = shape;
    const format = formatOf(shape);
    const { strings } = this.values;
    const sized = (length: number) => strings.sized(shape, this.word, length);
    const anySized = (length: number) => sized(length) ?? "x".repeat(length);
    if (minLength && this.#canTry("minLength", minLength, MAX_LENGTH)) {
      this.#add("at-min-length", sized(minLength));
      this.#addText("too-short", anySized(minLength - 1));
    }
    if (maxLength !== undefined && this.#canTry("maxLength", maxLength, MAX_LENGTH)) {
      this.#add("at-max-length", sized(maxLength));
      this.#addText("too-long", anySized(maxLength + 1));
    }
    if (pattern !== undefined) {
      const misses = [
        `!${plain.slice(1)}`,
        `${plain.slice(0, -1)}!`,
        `${this.word}-1`,
        "!",
        "0",
        "A",
        " ",
        "\n",
      ];
      this.#addText(
        "pattern-miss",
        misses.find((text) => strings.matches(shape, text) === false),
      );
    }
    if (format !== undefined) {
      const misses = [`not-${format}`, `not (a {${format}`];
      this.#addText(
        "format-miss",
        misses.find((text) => isInFormat(format, text) === false),
      );
    } else {
      const matching = (text: string) => (strings.matches(shape, text) ? text : undefined);
      this.#addText("number-like", matching("123"));
      this.#addText("json-like", matching('{"a":1}'));
      this.#addText("padded", matching(` ${plain} `));
    }
    // A field's place shows only across two values, and the other samples of such a field are all invalid.
    if (pattern !== undefined || !isFreeText(shape, this.word))
      this.#add("second-value", strings.plain(shape, this.word, 1));
    for (const [scenario, text] of stringProbes(shape, this.word, plain))
      if (strings.fits(shape, text)) this.#addText(scenario, text);
  }

  #varyNumber(shape: Shape, plain: number): void {
    const { multipleOf, format = "" } = shape;
    const { least, most } = rangeOf(shape);
    const { below, above } = outsideOf(shape);
    // zod gives every integer the bounds ±(2^53 - 1), and `big-integer` tries those.
    if (Math.abs(least) < Number.MAX_SAFE_INTEGER) {
      this.#add("at-minimum", least);
      this.#add("below-minimum", below);
    }
    if (Math.abs(most) < Number.MAX_SAFE_INTEGER) {
      this.#add("at-maximum", most);
      this.#add("above-maximum", above);
    }
    const beside = (gap: number) => tidy(plain + gap <= most ? plain + gap : plain - gap);
    if (multipleOf !== undefined) this.#add("multiple-miss", beside(multipleOf > 1 ? 1 : multipleOf / 2));
    else this.#add("fraction", beside(0.5));
    // A format such as `int32` is a bound that the reference validator doesn't know.
    if (multipleOf === undefined && !/int(8|16|32)$/.test(format)) this.#add("big-integer", PAST_2_53);
    if (Number.isSafeInteger(plain)) this.#addExact("point-zero", `${plain}.0`);
    this.#add("boolean-for-number", true);
    for (const [scenario, value] of numberProbes(shape)) this.#add(scenario, value);
  }

  #varyArray(shape: Shape, plain: Json[]): void {
    const { minItems } = shape;
    const most = mostItems(shape);
    const sized = (length: number) => this.values.array(shape, this.word, length);
    const anySized = (length: number) =>
      sized(length) ?? this.values.array({ ...shape, uniqueItems: false }, this.word, length);
    if (minItems || !sameValue(this.current, [])) this.#add("at-min-items", sized(leastItems(shape)));
    if (minItems) this.#add("too-few-items", sized(minItems - 1));
    if (most < Infinity && this.#canTry("maxItems", most, MAX_ITEMS)) {
      this.#add("at-max-items", sized(most));
      this.#add("too-many-items", anySized(most + 1));
    }
    if (leastItems(shape) < 2 && most >= 2) this.#add("two-items", sized(2));
    if (!Array.isArray(plain[0])) this.#add("scalar-for-array", plain[0]);
  }

  #canTry(keyword: string, bound: number, limit: number): boolean {
    if (bound > limit) this.untried.push(keyword);
    return bound <= limit;
  }

  /** A string that was not made to be valid, so that its verdict may be in doubt. */
  #addText(scenario: Scenario, text: string | undefined): void {
    const canJudge = (shape: Shape) =>
      !allowsTypeOf(shape, "") || this.values.strings.canJudge(shape, text as string);
    if (text !== undefined && this.#shapes.every(canJudge)) this.#add(scenario, text);
  }

  #add(scenario: Scenario, value: Json | undefined, label?: string): void {
    if (value !== undefined) this.#addExact(scenario, stringifyExact(value), label);
  }

  #addExact(scenario: Scenario, text: string, label?: string): void {
    if (this.#texts.size < this.#texts.add(text).size) this.found.push({ scenario, text, label });
  }
}

function memberLabel(member: Json): string | undefined {
  const name = typeof member === "object" ? "" : String(member);
  return /^[\p{L}\p{N}_.-]{1,40}$/u.test(name) ? `enum=${name}` : undefined;
}
