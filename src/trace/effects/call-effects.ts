import { stringifyExact, tryParseExact } from "../../json/text.js";
import { isObject, isTooDeep, type Json, sameValue } from "../../json/value.js";
import type { Effect, Trace } from "../../run/types.js";

/** What JavaScript writes where a value was absent, or of a type that the code did not expect. */
const GARBLES = ["undefined", "[object Object]", "NaN"];
/** Ids, times and multipart boundaries, which differ between any two calls. */
const VOLATILE =
  /[\da-f]{8}-[\da-f-]{27}|\b[\da-f]{24,}|\b1\d{9}(\d{3})?\b|\d{4}-\d\d-\d\dT[\d:.]+|-{4,}[\w-]{12,}/g;
const WORD = /[\p{L}\p{N}]/u;

interface Parts {
  /** URLs decoded, with command lines, other bodies and the strings of JSON bodies. */
  text: string;
  members: Json[];
  items: Json[];
}

/** All that one call tried to do, in a form that can be compared with another call's. */
export class CallEffects {
  #parts: Parts | undefined;
  #fingerprint: string | undefined;

  constructor(
    readonly list: Effect[],
    readonly sentText: string,
  ) {}

  /** Equal for two calls that did the same. */
  get fingerprint(): string {
    this.#fingerprint ??= withoutVolatile(
      this.list.map(({ target, body = "" }) => `${target}\n${body}`).join("\n"),
      this.sentText,
    );
    return this.#fingerprint;
  }

  /** Where each action went, whatever it carried: a method and host, a program, or a kind of write. */
  get destinations(): string[] {
    return this.list.map(({ kind, target }) =>
      kind === "http" ? target.split("/", 3).join("/") : (target.split(" ", 1)[0] as string),
    );
  }

  /** How often `value` is in a JSON body, with its type: as an item of an array, or else as a member. */
  timesAsJson(value: Json, isItem: boolean): number {
    return this.#read()[isItem ? "items" : "members"].filter((node) => sameValue(node, value)).length;
  }

  /** How often `value` is spelled out, as a whole word, in a URL, command line or other text. */
  timesAsText(value: Json): number {
    return occurrences(this.#read().text, asText(value)).length;
  }

  contains(value: Json): boolean {
    return leavesOf(value).some(
      (leaf) => this.timesAsText(leaf) + this.timesAsJson(leaf, true) + this.timesAsJson(leaf, false) > 0,
    );
  }

  /** Garbled text that this call has, and that neither its sample nor `other` has. */
  garbleNotIn(other: CallEffects | undefined): string | undefined {
    return GARBLES.find(
      (garble) =>
        this.timesAsText(garble) > (other?.timesAsText(garble) ?? 0) && !this.sentText.includes(garble),
    );
  }

  /** Whether this is `other` with something left out, and nothing put in. */
  isSubsetOf(other: CallEffects): boolean {
    const known = new Set(other.#words());
    return this.fingerprint !== other.fingerprint && this.#words().every((word) => known.has(word));
  }

  #words(): string[] {
    return decoded(this.fingerprint).match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  #read(): Parts {
    if (this.#parts) return this.#parts;
    const texts: string[] = [];
    const members: Json[] = [];
    const items: Json[] = [];
    const visit = (node: Json, isItem = false) => {
      (isItem ? items : members).push(node);
      if (typeof node === "string") texts.push(node);
      else if (typeof node === "object" && node !== null) {
        for (const child of Object.values(node)) visit(child, Array.isArray(node));
      }
    };
    for (const { kind, target, body = "" } of this.list) {
      const json = /^\s*[[{]/.test(body) ? tryParseExact(body) : undefined;
      if (json !== undefined && !isTooDeep(json)) visit(json);
      else texts.push(kind === "http" ? decoded(body) : body);
      texts.push(kind === "http" ? decoded(target) : target);
    }
    this.#parts = { text: texts.join("\n"), members, items };
    return this.#parts;
  }
}

/** The text with its ids and times masked, apart from those that the sample sent. */
export function withoutVolatile(text: string, sentText: string): string {
  // A time keeps its day, which may follow an argument.
  const dayOf = (match: string) => /^\d{4}-\d\d-\d\d|^1\d{4}(?=\d{5}(\d{3})?$)/.exec(match)?.[0] ?? "";
  return text.replace(VOLATILE, (match) => (decoded(sentText).includes(match) ? match : `${dayOf(match)}~`));
}

/** Where `word` stands whole in the text. */
export function occurrences(text: string, word: string): number[] {
  const found: number[] = [];
  if (word === "") return found;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!continues(text, at, -1) && !continues(text, at + word.length - 1, 1)) found.push(at);
  }
  return found;
}

export function isSameError({ detail: a = "" }: Trace, { detail: b = "" }: Trace): boolean {
  return a.replace(VOLATILE, "~") === b.replace(VOLATILE, "~");
}

export function asText(value: Json): string {
  return typeof value === "string" ? value : stringifyExact(value);
}

/** The strings and numbers in a value: what can be recognised again in an action. */
export function leavesOf(value: Json): Json[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(leavesOf);
  return value === null || value === "" || typeof value === "boolean" ? [] : [value];
}

/** Whether the word that ends at `edge` goes on in that direction, as 1 does in "v1", "name-1" and "1.5". */
function continues(text: string, edge: number, direction: 1 | -1): boolean {
  const [own, next, beyond] = [0, 1, 2].map((step) => text.charAt(edge + step * direction)) as [
    string,
    string,
    string,
  ];
  if (!WORD.test(own)) return false;
  return WORD.test(next) || (/\d/.test(own) && /[.-]/.test(next) && WORD.test(beyond));
}

export function decoded(text: string): string {
  if (!text.includes("%")) return text;
  return text.replace(/(%[\da-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
  );
}
