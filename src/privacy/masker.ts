import { isKey, nodeText, replaceNodes } from "../json/text.js";
import { isObject, mapValues } from "../json/value.js";
import { isMaskable, MASK } from "./secrets.js";

/** A password such as "postgres" or "test". It is also a part of names and paths, which must stay readable. */
const PLAIN_WORD = /^[A-Za-z][a-z_-]{0,15}$/;
const WORD_START = String.raw`(?:(?<![\w/.-])|(?<=%[\dA-F]{2}|\\[nrt]))`;
const WORD_END = String.raw`(?![\w/-]|\.\w|://)`;
/** Members that hold names, and never a value. */
const NAME_MEMBERS = new Set(["type", "required", "format", "keyword", "kind", "sample"]);

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const quoted = JSON.stringify(secret).slice(1, -1);
  // Inside longer text, as in Basic authentication, base64 has three spellings, with blurred ends.
  const inBase64 = (bytes.length < 10 ? [] : [0, 1, 2]).map((skipped) =>
    bytes.toString("base64", skipped, bytes.length - ((bytes.length - skipped) % 3)),
  );
  return [
    secret,
    quoted,
    JSON.stringify(quoted).slice(1, -1),
    new URLSearchParams({ "": secret }).toString().slice(1),
    encodeURIComponent(bytes.toString()),
    bytes.toString("base64").replace(/=+$/, ""),
    ...inBase64,
  ];
}

function patternOf(secrets: string[]): RegExp | undefined {
  const words = new Set(secrets.filter((secret) => PLAIN_WORD.test(secret)));
  const alternatives = [...new Set(secrets.flatMap(spellingsOf))]
    .sort((a, b) => b.length - a.length)
    .map((each) =>
      words.has(each) ? WORD_START + each + WORD_END : each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    );
  return alternatives.length > 0 ? new RegExp(alternatives.join("|"), "g") : undefined;
}

/** Replaces secrets in text, also as JSON, a URL or base64 would spell them. */
export class Masker {
  readonly #pattern: RegExp | undefined;
  readonly #inNames: RegExp | undefined;

  constructor(secrets: Iterable<string>) {
    const maskable = [...secrets].filter(isMaskable);
    this.#pattern = patternOf(maskable);
    this.#inNames = patternOf(maskable.filter((secret) => !PLAIN_WORD.test(secret)));
  }

  get isEmpty(): boolean {
    return this.#pattern === undefined;
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, MASK) : text;
  }

  /** JSON text stays JSON, and all but the secret stays as it was written. */
  json(text: string, { keys = true } = {}): string {
    if (this.text(text) === text && !text.includes("\\")) return text;
    return (
      replaceNodes(text, (node) => {
        if (node.children || (!keys && isKey(node))) return undefined;
        const spelled = node.type === "string" ? node.value : nodeText(node, text);
        const masked = isKey(node) ? this.name(spelled) : this.text(spelled);
        return masked === spelled ? undefined : JSON.stringify(masked);
      }) ?? this.text(text)
    );
  }

  /** A copy of any part of a run, with each string masked. */
  deep<T>(value: T, isName = false): T {
    if (this.isEmpty) return value;
    if (typeof value === "string") return (isName ? this.name(value) : this.text(value)) as T;
    if (Array.isArray(value)) return value.map((item) => this.deep(item, isName)) as T;
    if (!isObject(value)) return value;
    return mapValues(value, (member, key) => this.deep(member, NAME_MEMBERS.has(key))) as T;
  }

  /** A key, path or id, where a plain word is there by chance. */
  name(name: string): string {
    return this.#inNames ? name.replace(this.#inNames, MASK) : name;
  }
}
