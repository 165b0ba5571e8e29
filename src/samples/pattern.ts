import { DeadlineError, withDeadline } from "../common/deadline.js";
import { compilePattern } from "../schema/pattern.js";
import { MAX_SLOW_STRINGS, PATTERN_MILLISECONDS } from "./limits.js";
import { RegExpStrings } from "./regexp-strings.js";

/** A pattern from a server's schema, which may backtrack without end. */
export class Pattern {
  readonly #tooSlow = new Set<string>();
  readonly #regExp: RegExp;
  /** No string of this length can make it take long. */
  readonly #harmlessLength: number;
  #strings: RegExpStrings | undefined;

  constructor(source: string) {
    this.#regExp = compilePattern(source) as RegExp;
    const repeatsGroup = /\)[*+{]/.test(source);
    const repeats = source.match(/[*+]|,\d*\}/g)?.length ?? 0;
    this.#harmlessLength = repeatsGroup || repeats > 3 ? 8 : 100;
  }

  get isSlow(): boolean {
    return this.#tooSlow.size > 0;
  }

  /** Undefined where the answer would take too long. */
  matches(text: string): boolean | undefined {
    if (text.length <= this.#harmlessLength) return this.#regExp.test(text);
    if (this.#tooSlow.has(text) || this.#tooSlow.size === MAX_SLOW_STRINGS) return undefined;
    try {
      // The first wait is long, so that a busy machine is not taken for a slow pattern.
      return withDeadline(PATTERN_MILLISECONDS / (this.isSlow ? 10 : 1), () => this.#regExp.test(text));
    } catch (error) {
      if (!(error instanceof DeadlineError)) throw error;
      this.#tooSlow.add(text);
      return undefined;
    }
  }

  generate(variant: number, length: number): string {
    this.#strings ??= new RegExpStrings(this.#regExp);
    return this.#strings.generate(variant, length);
  }
}
