import { createHash } from "node:crypto";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { InputError, messageOf } from "../common/errors.js";
import { positionIn, readText } from "../files/read.js";
import { splitPointer, valueAt } from "../json/pointer.js";
import { parseExact, tryParseExact } from "../json/text.js";
import { isObject, type Json, MAX_DEPTH } from "../json/value.js";

const MAX_MEGABYTES = 8;
/** Aliases can make a small file stand for a huge value. */
const MAX_EXPANDED_LENGTH = 4 * MAX_MEGABYTES * 1024 * 1024;
const MAX_ALIAS_USES = 10_000;

/** It comes with text pasted from a page, and looks like a space. */
export const NO_BREAK_SPACE = "\u00a0";
export const NOT_A_SPACE = "a no-break space stands here. Type a plain one.";

const CLEARER_MESSAGES: Record<string, string> = {
  DUPLICATE_KEY: "this key is given twice",
  MULTIPLE_DOCS: "a second document starts here, and a contract is one",
  TAB_AS_INDENT: "YAML is indented with spaces, and this is a tab",
};

/** A number as it was written, so that `10.0` is sent as `10.0`. */
class Spelled {
  constructor(readonly text: string) {}
}

/** A YAML 1.2 file read as JSON, that knows where each value stands and how each number is spelled. */
export class YamlFile {
  readonly value: Json;
  readonly #text: string;
  readonly #document: Document;
  readonly #spelled: Json;

  constructor(readonly path: string) {
    this.#text = readText(path, MAX_MEGABYTES).replace(/\r\n?/g, "\n");
    this.#document = parseDocument(this.#text, {
      schema: "core",
      merge: true,
      stringKeys: true,
      resolveKnownTags: false,
      prettyErrors: false,
    });
    const [problem] = [...this.#document.errors, ...this.#document.warnings];
    if (problem) {
      const pasted = this.#text.lastIndexOf(NO_BREAK_SPACE, problem.pos[1]);
      if (pasted >= problem.pos[0]) this.#failAt(pasted, NOT_A_SPACE);
      this.#failAt(
        problem.pos[0],
        `${CLEARER_MESSAGES[problem.code] ?? `not valid YAML (${problem.message})`}.`,
      );
    }
    try {
      this.#keepSpellings();
      this.#spelled = this.#document.toJS({ maxAliasCount: MAX_ALIAS_USES });
      this.value = parseExact(this.jsonAt(""));
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`${path}: ${messageOf(error)}.`);
    }
  }

  /** SHA-256 of the text as it was read, so that a checkout with other line ends has the same one. */
  get digest(): string {
    return createHash("sha256").update(this.#text).digest("hex");
  }

  /** The exact JSON text of the value at `pointer`, with each string passed through `rewrite`. */
  jsonAt(pointer: string, rewrite = (text: string) => text): string {
    let room = MAX_EXPANDED_LENGTH;
    const counted = (text: string) => {
      room -= text.length;
      return room < 0 ? this.fail(pointer, "its aliases expand to too large a value.") : text;
    };
    const write = (value: unknown, depth: number): string => {
      if (depth > MAX_DEPTH) this.fail(pointer, `it nests deeper than ${MAX_DEPTH} levels.`);
      if (value instanceof Spelled) return counted(value.text);
      if (Array.isArray(value)) return `[${value.map((item) => write(item, depth + 1))}${counted("]")}`;
      if (!isObject(value))
        return counted(JSON.stringify(typeof value === "string" ? rewrite(value) : value));
      const members = Object.entries(value).map(
        ([key, member]) => `${counted(JSON.stringify(key))}:${write(member, depth + 1)}`,
      );
      return `{${members}${counted("}")}`;
    };
    return write(valueAt(this.#spelled, pointer) ?? null, 0);
  }

  /** A string, number or boolean as the text that was written. */
  wordAt(pointer: string): string {
    const value = valueAt(this.value, pointer);
    return typeof value === "string" ? value : this.jsonAt(pointer);
  }

  /** Ends the reading with a problem at the value that `pointer` names, or at its key. */
  fail(pointer: string, problem: string, part: "key" | "value" = "value"): never {
    let node: unknown = this.#document.contents;
    let marked = node;
    for (const key of splitPointer(pointer)) {
      if (isAlias(node)) node = node.resolve(this.#document);
      const pair = isMap(node) && node.items.find((each) => isScalar(each.key) && each.key.value === key);
      node = pair ? pair.value : isSeq(node) ? node.items[Number(key)] : undefined;
      if (node === undefined) break;
      marked = pair && (part === "key" || !isScalar(node)) ? pair.key : node;
    }
    return this.#failAt(offsetOf(marked), problem);
  }

  #failAt(offset: number, problem: string): never {
    throw new InputError(`${positionIn(this.path, this.#text, offset)}: ${problem}`);
  }

  #keepSpellings(): void {
    const anchors = new Set<string | undefined>();
    visit(this.#document, {
      // `{limit:0}` is a key named "limit:0", and a comma ends a sentence in braces.
      Pair: (_, { key, value }) => {
        if (value !== null) return;
        const advice = "Put a space after each colon, and quote text that contains a comma.";
        this.#failAt(
          offsetOf(key),
          `${JSON.stringify(String(key))} is read as a key with no value. ${advice}`,
        );
      },
      Node: (_, node) => {
        anchors.add(node.anchor);
        if (isAlias(node) && !anchors.has(node.source)) {
          this.#failAt(offsetOf(node), `no anchor &${node.source} comes before this alias.`);
        }
        if (!isScalar(node) || typeof node.value !== "number") return;
        const text = String(node.source);
        if (tryParseExact(text) === undefined) {
          this.#failAt(
            offsetOf(node),
            `${text} is not a number that JSON can spell. If it is text, quote it.`,
          );
        }
        node.value = new Spelled(text);
      },
    });
  }
}

function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** Text as YAML that reads back the same, in braces too. */
export function scalar(text: string): string {
  const isPlain = /^[\p{L}/_][\p{L}\d/_. @=-]*$(?<! )/u.test(text) && !/^(true|false|null)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}
