import { isKey, nodeText, replaceNodes } from "../json/text.js";
import { isNumeric, isObject, MAX_DEPTH, setOwn } from "../json/value.js";
import { replaceInMessage } from "./credentials.js";
import { MASK } from "./secrets.js";

/** These would be found all over a run by chance. In a command line they are masked by their position. */
const TOO_COMMON = /^(.{0,3}|true|false|null|none|undefined|\d{1,5})$/is;
/** A password such as "postgres" or "test". It is also a part of names and paths, which must stay readable. */
const PLAIN_WORD = /^[A-Za-z][a-z_-]{0,15}$/;
const WORD_START = String.raw`(?:(?<![\w/.-])|(?<=%[\dA-F]{2}|\\[nrt]))`;
const WORD_END = String.raw`(?![\w/-]|\.\w|://)`;
/** Members of a run in which a plain word is a name, or one of argproof's own words. */
const NAME_MEMBERS = new Set(
  `type required format keyword kind sample samples tool name id path schemaPath layer via through principal
  origin scenario mode outcome evidence reply stage verdict cause rule severity variant code status expect use unescaped sameAs purpose problem
  correctedBy framework validator onMissing onNull onEmptyString onQuoted onUnknownKey`.split(/\s+/),
);
/** Members of a run whose text must stay JSON. */
const JSON_MEMBERS = new Set([
  "made",
  "sent",
  "received",
  "receive",
  "value",
  "before",
  "after",
  "whenMissing",
]);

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

  constructor(secrets: Iterable<string>, { inNames = true } = {}) {
    const maskable = [...new Set(secrets)].filter((secret) => !TOO_COMMON.test(secret));
    this.#pattern = patternOf(maskable);
    this.#inNames = patternOf(maskable.filter((secret) => inNames && !PLAIN_WORD.test(secret)));
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, MASK) : text;
  }

  /** JSON text stays JSON, and all but the secret stays as it was written. */
  json(text: string): string {
    if (this.text(text) === text && !text.includes("\\")) return text;
    return (
      replaceNodes(text, (node) => {
        if (node.children) return undefined;
        const spelled = node.type === "string" ? node.value : nodeText(node, text);
        const masked = isKey(node) ? this.#name(spelled) : this.text(spelled);
        return masked === spelled ? undefined : JSON.stringify(masked);
      }) ?? this.text(text)
    );
  }

  /** Any part of a run, with every key and string in it masked. */
  deep<T>(value: T): T {
    return this.#pattern ? (this.#member(value, "", 2 * MAX_DEPTH) as T) : value;
  }

  #member(value: unknown, key: string, levelsLeft: number): unknown {
    if (levelsLeft === 0) return MASK;
    if (typeof value === "string") {
      if (NAME_MEMBERS.has(key)) return this.#name(value);
      return JSON_MEMBERS.has(key) ? this.json(value) : this.text(value);
    }
    if (key === "default" && isNumeric(value)) return this.text(String(value)) === MASK ? MASK : value;
    if (Array.isArray(value)) return value.map((item) => this.#member(item, key, levelsLeft - 1));
    if (!isObject(value)) return value;
    const copy = {};
    for (const name in value) setOwn(copy, this.#name(name), this.#member(value[name], name, levelsLeft - 1));
    return copy;
  }

  #name(name: string): string {
    return this.#inNames ? name.replace(this.#inNames, MASK) : name;
  }
}

/** For what argproof says outside a report, such as a server's stderr when it fails to start. */
export function maskMessage(text: string, secrets: Iterable<string>): string {
  return replaceInMessage(new Masker(secrets).text(text), () => MASK);
}
