import { findNodeAtLocation, type Node } from "jsonc-parser";
import { InputError } from "../common/errors.js";
import { parseJsonTree } from "../files/json.js";
import { positionIn, readText } from "../files/read.js";
import { compactText, exactValue, nodeText, tryParse } from "../json/text.js";
import { isTooDeep, type Json, MAX_DEPTH } from "../json/value.js";
import { type Entry, toSamples } from "./given.js";
import type { GivenSample, Sample } from "./types.js";

const NOT_A_SAMPLE = /^\s*(?:$|\/\/|#)/;
const OPENS_A_DOCUMENT = /^\s*(?:\[|\/\*|\{\s*$)/;

export function givenSamples(list: GivenSample[]): Sample[] {
  return toSamples(
    list.map((value) => ({ value })),
    (index) => `samples[${index}]`,
  );
}

/** Reads JSON Lines, or one JSON document: an array of samples, or a single one. */
export function readSamples(path: string): Sample[] {
  const text = readText(path);
  const lines = text.split(/\r\n?|\n/);
  const first = lines.find((line) => !NOT_A_SAMPLE.test(line)) ?? "";
  const samples = OPENS_A_DOCUMENT.test(first) ? readDocument(path, text) : readLines(path, lines);
  if (samples.length === 0) throw new InputError(`${path} has no samples.`);
  return samples;
}

function readLines(path: string, lines: string[]): Sample[] {
  const entries: Entry[] = [];
  const lineNumbers: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (NOT_A_SAMPLE.test(line)) continue;
    const value = parseIfPlain(line);
    const positionOf = (offset: number) => `${path}:${index + 1}:${offset + 1}`;
    entries.push(
      value === undefined ? toEntry(parseJsonTree(path, line, positionOf), line, positionOf) : { value },
    );
    lineNumbers.push(index + 1);
  }
  return toSamples(entries, (index) => `${path}:${lineNumbers[index]}`);
}

function readDocument(path: string, text: string): Sample[] {
  const positionOf = (offset: number) => positionIn(path, text, offset);
  const root = parseJsonTree(path, text);
  const nodes = root.type === "array" ? (root.children ?? []) : [root];
  const entries = nodes.map((node) => toEntry(node, text, positionOf));
  return toSamples(entries, (index) => positionOf(nodes[index]?.offset ?? 0));
}

/** The value, where the native parser loses nothing of the text. It is many times faster than building a tree. */
function parseIfPlain(text: string): Json | undefined {
  const value = tryParse(text);
  if (value === undefined || (text.length > MAX_DEPTH && isTooDeep(value))) return undefined;
  const written = JSON.stringify(value);
  return written === text || written === compactText(text) ? value : undefined;
}

function toEntry(node: Node, text: string, positionOf: (offset: number) => string): Entry {
  const keys = new Set<string>();
  for (const { children: [key] = [], offset } of node.type === "object" ? (node.children ?? []) : []) {
    if (keys.has(key?.value))
      throw new InputError(`${positionOf(offset)}: ${JSON.stringify(key?.value)} is given twice.`);
    keys.add(key?.value);
  }
  const given = findNodeAtLocation(node, ["arguments"]);
  try {
    return { value: exactValue(node, text), exactArguments: given && tokensOf(given, text) };
  } catch {
    throw new InputError(`${positionOf(node.offset)}: this sample is nested too deeply to read.`);
  }
}

/** A node's text with every token as it was, but no space, comment or trailing comma. */
function tokensOf(node: Node, text: string): string {
  const parts = (node.children ?? []).map((child) => tokensOf(child, text));
  if (node.type === "property") return parts.join(":");
  if (node.type === "object") return `{${parts.join(",")}}`;
  return node.type === "array" ? `[${parts.join(",")}]` : nodeText(node, text);
}
