import { getOwn } from "../json/value.js";
import { compilePattern } from "../schema/pattern.js";
import type { Shape } from "../schema/shapes.js";
import { FORMATS, hintedMaker, plainText, USUAL_MAKERS } from "./formats.js";
import { MAX_LENGTH } from "./limits.js";
import { Speller } from "./patterns.js";

const SPELLINGS = 40;
const MAY_NAME_A_HOST = /\w\.\w|:\/\/|@|::|localhost/;

/** Makes the strings of one tool. */
export class Strings {
  readonly #spellers = new Map<string, Speller>();

  /** The `nth` plain string of a shape, of `length` characters if that is given. */
  plain(shape: Shape, word: string, nth: number, length?: number): string | undefined {
    const bounded = length === undefined ? shape : { ...shape, minLength: length, maxLength: length };
    if ((bounded.minLength ?? 0) > MAX_LENGTH) return undefined;
    for (const text of this.#candidates(bounded, word, nth)) if (this.fits(bounded, text)) return text;
    return undefined;
  }

  /** Whether `text` keeps the shape's lengths and pattern. */
  fits({ minLength = 0, maxLength = Infinity, pattern }: Shape, text: string): boolean {
    if (text.length < minLength || text.length > maxLength) return false;
    return pattern === undefined || (compilePattern(pattern)?.test(text) ?? false);
  }

  *#candidates(shape: Shape, word: string, nth: number): Iterable<string> {
    const { format, pattern, minLength = 0, maxLength = Infinity } = shape;
    const example = Array.isArray(shape.examples) ? shape.examples[nth] : undefined;
    if (typeof example === "string" && !MAY_NAME_A_HOST.test(example)) yield example;
    const maker = format === undefined ? hintedMaker(word, shape.description) : getOwn(FORMATS, format);
    const makers = pattern !== undefined ? USUAL_MAKERS : format === undefined ? [plainText] : [];
    for (const make of maker ? [maker, ...makers] : makers) {
      const { length } = make(word, nth + 1);
      const wanted = Math.min(Math.max(length, minLength), maxLength);
      yield make(resized(word, word.length + wanted - length), nth + 1);
    }
    if (format === undefined)
      yield resized((nth + 10).toString(36), Math.min(Math.max(minLength, 1), maxLength));
    if (pattern === undefined) return;
    const speller = this.#speller(pattern);
    for (let variant = nth; variant < nth + SPELLINGS; variant++) {
      const text = speller.spell(variant, Math.min(Math.max(minLength, 3), maxLength));
      yield text;
      // A pattern need not be anchored.
      if (text.length < minLength) yield* [text.padEnd(minLength, "x"), text.padStart(minLength, "x")];
    }
  }

  #speller(pattern: string): Speller {
    const speller = this.#spellers.get(pattern) ?? new Speller(compilePattern(pattern) as RegExp);
    this.#spellers.set(pattern, speller);
    return speller;
  }
}

function resized(word: string, length: number): string {
  return word.slice(0, Math.max(length, 1)).padEnd(length, "x");
}

/** A key as lower-case words, `old-text` for `oldText`. The field's strings are made from it. */
export function wordOf(key: string): string {
  const words = key.replace(/([a-z\d])([A-Z])/g, "$1-$2").match(/[a-z\d]+/gi);
  if (words !== null) return words.join("-").toLowerCase().slice(0, 40);
  const hash = [...key].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 46_656, 0);
  return `text-${hash.toString(36)}`;
}
