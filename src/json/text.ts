import { findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { attempt } from "../common/attempt.js";
import { appendPointer } from "./pointer.js";
import { containsBigint, type Json, type JsonObject, setOwn } from "./value.js";

const MAY_ROUND = /\d{16}/;

/** `JSON.parse`, except that an integer past 2^53 keeps its digits, as a bigint. */
export function parseExact(text: string): Json {
  const value = JSON.parse(text);
  return MAY_ROUND.test(text) ? exactValue(parseTree(text) as Node, text) : value;
}

export function tryParseExact(text: string): Json | undefined {
  return attempt(() => parseExact(text));
}

/** Unlike `tryParseExact`, it takes any depth, and rounds as `JSON.parse` does. */
export function tryParse(text: string): Json | undefined {
  return attempt(() => JSON.parse(text));
}

/** The value of a node that jsonc-parser read from `text`. */
export function exactValue(node: Node, text: string): Json {
  if (node.type === "array") return (node.children ?? []).map((item) => exactValue(item, text));
  if (node.type === "object") {
    const object: JsonObject = {};
    for (const { children: [key, value] = [] } of node.children ?? []) {
      if (key && value) setOwn(object, key.value, exactValue(value, text));
    }
    return object;
  }
  if (node.type !== "number" || Number.isSafeInteger(node.value)) return node.value;
  const digits = nodeText(node, text);
  return /^-?\d+$/.test(digits) ? BigInt(digits) : node.value;
}

export function nodeText(node: Node, text: string): string {
  return text.slice(node.offset, node.offset + node.length);
}

/** The text of one member exactly as it was written, so that `10.0` stays `10.0`. */
export function memberText(text: string, path: JSONPath): string | undefined {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, path);
  return node && nodeText(node, text);
}

/** Valid JSON text on one line, with every token as it was. */
export function compactText(text: string): string {
  return /\s/.test(text) ? text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, "$1") : text;
}

/** `JSON.stringify`, except that a bigint is written as its digits. */
export function stringifyExact(value: Json): string {
  if (typeof value === "bigint") return String(value);
  if (!containsBigint(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => stringifyExact(item ?? null)).join()}]`;
  const members = Object.entries(value as JsonObject).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${stringifyExact(member)}`).join()}}`;
}

export const isKey = (node: Node) => node.parent?.type === "property" && node.parent.children?.[0] === node;

/** Swaps each node that `replace` has text for. Undefined where `text` is not JSON. */
export function replaceNodes(
  text: string,
  replace: (node: Node, path: string) => string | undefined,
  at = "",
): string | undefined {
  if (tryParseExact(text) === undefined) return undefined;
  let result = "";
  let copied = 0;
  const visit = (node: Node, path: string) => {
    const replacement = replace(node, path);
    if (replacement !== undefined) {
      result += text.slice(copied, node.offset) + replacement;
      copied = node.offset + node.length;
    }
    node.children?.forEach((child, index) => {
      const key =
        node.type === "array" ? index : child.type === "property" ? child.children?.[0]?.value : undefined;
      visit(child, key === undefined ? path : appendPointer(path, key));
    });
  };
  visit(parseTree(text) as Node, at);
  return result + text.slice(copied);
}
