import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { getOrCompute } from "../common/once.js";
import { MAX_LENGTH } from "./limits.js";

type Part = AST.Pattern | AST.Alternative | AST.Element;

/** Tried in this order wherever a pattern leaves the choice of a character. */
const CHARACTERS = [
  ..."abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./:@+=#$%&*!?,;~^|()[]{}<>'\"`\\ é가中α😀\t\n",
];

const parser = new RegExpParser();

/** Generates strings that should match a regular expression. Assertions are not followed: test what it gives. */
export class RegExpStrings {
  readonly #tree: AST.Pattern;
  readonly #flags: string;
  readonly #choices = new Map<string, string[]>();
  readonly #captured = new Map<AST.CapturingGroup, string>();
  #variant = 0;
  #extraLength = 0;
  #steps = 0;

  constructor({ source, flags, unicode }: RegExp) {
    this.#tree = parser.parsePattern(source, 0, source.length, { unicode });
    this.#flags = flags;
  }

  /** Each `variant` takes other branches and characters. Repeats grow towards `length`. */
  generate(variant: number, length: number): string {
    const shortest = this.#generateWith(variant, 0);
    return shortest.length < length ? this.#generateWith(variant, length - shortest.length) : shortest;
  }

  #generateWith(variant: number, extraLength: number): string {
    this.#variant = variant;
    this.#extraLength = extraLength;
    this.#steps = 0;
    return this.#text(this.#tree);
  }

  #text(part: Part): string {
    this.#steps++;
    switch (part.type) {
      case "Pattern":
      case "Group":
        return this.#text(this.#pick(part.alternatives));
      case "CapturingGroup": {
        const text = this.#text(this.#pick(part.alternatives));
        this.#captured.set(part, text);
        return text;
      }
      case "Alternative":
        return part.elements.map((element) => this.#text(element)).join("");
      case "Quantifier":
        return this.#repeat(part);
      case "Character":
        return String.fromCodePoint(part.value);
      case "Backreference":
        return [part.resolved].flat().map((group) => this.#captured.get(group) ?? "")[0] ?? "";
      case "Assertion":
        return "";
      default:
        return this.#pick(this.#charactersOf(part)) ?? "";
    }
  }

  #repeat({ element, min, max }: AST.Quantifier): string {
    let text = "";
    const hasRoom = () => this.#steps < 4 * MAX_LENGTH && text.length <= MAX_LENGTH;
    for (let times = 0; times < min && hasRoom(); times++) text += this.#text(element);
    for (let times = min; times < max && this.#extraLength > 0 && hasRoom(); times++) {
      const extraLength = this.#extraLength;
      const more = this.#withoutExtraLength(element);
      if (more === "" || more.length > extraLength) break;
      text += more;
      this.#extraLength = extraLength - more.length;
    }
    return text;
  }

  #withoutExtraLength(part: Part): string {
    const extraLength = this.#extraLength;
    this.#extraLength = 0;
    const text = this.#text(part);
    this.#extraLength = extraLength;
    return text;
  }

  /** Reads the variant as a number with one digit for each choice. */
  #pick<T>(options: T[]): T {
    if (options.length < 2) return options[0] as T;
    const option = options[this.#variant % options.length];
    this.#variant = Math.floor(this.#variant / options.length);
    return option as T;
  }

  #charactersOf(set: Part): string[] {
    return getOrCompute(this.#choices, set.raw, () => {
      const matcher = new RegExp(`^${set.raw}$`, this.#flags);
      const listed = set.type === "CharacterClass" ? set.elements.flatMap(firstOf) : [];
      return [...new Set([...CHARACTERS, ...listed])].filter((character) => matcher.test(character));
    });
  }
}

function firstOf(element: AST.CharacterClassElement): string[] {
  const character = element.type === "CharacterClassRange" ? element.min : element;
  return character.type === "Character" ? [String.fromCodePoint(character.value)] : [];
}
