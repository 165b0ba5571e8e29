import { getOrCompute } from "../common/once.js";
import { getOwn } from "../json/value.js";
import { patternsOf, type Shape } from "../schema/shapes.js";
import { isInFormat } from "../schema/validator.js";
import { ANY_TEXT, FORMATS, formatOf, hintedMaker, plainText, USUAL_MAKERS } from "./formats.js";
import { MAY_NAME_A_HOST, wellKnownText } from "./guesses.js";
import { MAX_LENGTH } from "./limits.js";
import { Pattern } from "./pattern.js";

const PATTERN_VARIANTS = 40;
const LONG_CANDIDATE = 1000;

/** Makes the strings of one tool. */
export class Strings {
  /** Whether plain text is tried for a format that is not known. */
  mayGuess = false;
  readonly #patterns = new Map<string, Pattern>();

  /** The patterns that some strings were not tried on. */
  get slowPatterns(): string[] {
    return [...this.#patterns].filter(([, pattern]) => pattern.isSlow).map(([source]) => source);
  }

  /** The `nth` plain string of a shape. */
  plain(shape: Shape, word: string, nth: number): string | undefined {
    return (
      this.#first(shape, this.#readable(shape, word, nth)) ??
      this.#first(shape, this.#fromPatterns(shape, word, nth))
    );
  }

  /** A valid string of that length. A format may have rules that its pattern leaves out, so it is not made from the pattern. */
  sized(shape: Shape, word: string, length: number): string | undefined {
    const sized = { ...shape, minLength: length, maxLength: length };
    return formatOf(shape) === undefined
      ? this.plain(sized, word, 0)
      : this.#first(sized, this.#readable(sized, word, 0));
  }

  /** Whether `text` matches the shape's patterns. Undefined where one of them takes too long to say. */
  matches(shape: Shape, text: string): boolean | undefined {
    const verdicts = patternsOf(shape).map((source) => this.#pattern(source).matches(text));
    return verdicts.includes(undefined) ? undefined : !verdicts.includes(false);
  }

  /** Whether `text` has the shape's length and patterns. */
  fits(shape: Shape, text: string): boolean {
    return hasLength(shape, text) && this.matches(shape, text) === true;
  }

  /** Whether the reference validator can say, soon and rightly, what a server should do with `text`. */
  canJudge(shape: Shape, text: string): boolean {
    const format = formatOf(shape);
    if (format === undefined && shape.pattern === undefined) return true;
    const matches = this.matches(shape, text);
    if (matches === undefined) return false;
    const isKnown =
      format === undefined || ANY_TEXT.includes(format) || isInFormat(format, text) !== undefined;
    return isKnown || !matches || !hasLength(shape, text);
  }

  #first(shape: Shape, candidates: Iterable<string>): string | undefined {
    if ((shape.minLength ?? 0) > MAX_LENGTH + 1) return undefined;
    for (const text of candidates) if (this.fits(shape, text)) return text;
    return undefined;
  }

  /** Readable candidates: the schema's example, then what its format, name or description asks for. */
  *#readable(shape: Shape, word: string, nth: number): Iterable<string> {
    const { pattern, minLength = 0, maxLength = Infinity } = shape;
    const format = formatOf(shape);
    const example = Array.isArray(shape.examples) ? shape.examples[nth] : undefined;
    if (typeof example === "string" && !MAY_NAME_A_HOST.test(example)) yield example;
    const known = format !== undefined && !Object.hasOwn(FORMATS, format) && wellKnownText(format);
    if (known && nth === 0) yield known;
    const isFree = format === undefined || (this.mayGuess && !Object.hasOwn(FORMATS, format));
    const maker = isFree ? hintedMaker(word, shape.description) : getOwn(FORMATS, format);
    const others = pattern !== undefined && (isFree || !maker) ? USUAL_MAKERS : isFree ? [plainText] : [];
    for (const make of maker ? [maker, ...others] : others) {
      const text = make(word, nth + 1);
      const wanted = Math.min(Math.max(text.length, minLength), maxLength);
      yield wanted === text.length ? text : make(resized(word, word.length + wanted - text.length), nth + 1);
    }
    if (isFree) yield resized((nth + 10).toString(36), Math.min(Math.max(minLength, 1), maxLength));
  }

  /** Candidates from the shape's patterns, which need not be anchored. */
  *#fromPatterns(shape: Shape, word: string, nth: number): Iterable<string> {
    const { minLength = 0, maxLength = Infinity } = shape;
    const format = formatOf(shape) ?? "";
    const patterns = patternsOf(shape).map((source) => this.#pattern(source));
    const plain = (getOwn(FORMATS, format) ?? plainText)(word, nth + 1);
    for (let variant = nth; patterns.length > 0 && variant < nth + PATTERN_VARIANTS; variant++) {
      const texts = patterns.map((each) =>
        each.generate(variant, Math.min(Math.max(minLength, 3), maxLength)),
      );
      const joined = texts.length > 1 ? [texts.join(""), texts.toReversed().join("")] : [];
      for (const text of [...texts, ...joined]) {
        const padded =
          text.length < minLength ? [text.padEnd(minLength, "x"), text.padStart(minLength, "x")] : [];
        // Lookaheads most often ask for one character of each kind.
        const mixed = ["Aa1", "Aa1!"].map((start) => start + text.slice(start.length));
        const candidates = [
          text + plain,
          plain + text,
          text,
          ...padded,
          text + plainText(word, nth + 1),
          ...mixed,
        ];
        yield* candidates.filter((candidate) => isInFormat(format, candidate) !== false);
      }
      // The first variants are the likeliest, and long ones are costly.
      if (variant > nth && Math.max(minLength, texts.join("").length) > LONG_CANDIDATE) return;
    }
  }

  #pattern(source: string): Pattern {
    return getOrCompute(this.#patterns, source, () => new Pattern(source));
  }
}

/** JSON Schema counts code points and zod counts UTF-16 units: a valid string has to suit both. */
function hasLength({ minLength = 0, maxLength = Infinity }: Shape, text: string): boolean {
  if (text.length > maxLength || text.length < minLength) return false;
  return text.length >= 2 * minLength || [...text].length >= minLength;
}

function resized(word: string, length: number): string {
  return word.slice(0, Math.max(length, Math.min(word.length, 1))).padEnd(length, "x");
}
