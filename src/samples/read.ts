import { type Node, parseTree } from "jsonc-parser";
import { parseJsonTree } from "../files/json.js";
import { placeIn, readText } from "../files/read.js";
import { didYouMean } from "../json/nearest.js";
import { compactText, nodeText, stringifyExact } from "../json/text.js";
import { InputError } from "../run/errors.js";
import type { GivenSample, Sample } from "./types.js";

const KEYS = ["id", "tool", "arguments", "argumentsText"];

export function readSamples(path: string): Sample[] {
  const text = readText(path);
  const nodes = text.trimStart().startsWith("[")
    ? (parseJsonTree(path, text).children ?? []).map((node) => ({
        node,
        text,
        place: () => placeIn(path, text, node.offset),
      }))
    : text.split(/\r?\n/).flatMap((line, index) => {
        if (line.trim() === "") return [];
        const place = () => `${path}:${index + 1}`;
        try {
          JSON.parse(line);
        } catch {
          throw new InputError(`${place()}: not valid JSON.`);
        }
        return [{ node: parseTree(line) as Node, text: line, place }];
      });
  return givenSamples(
    nodes.map(({ node, text, place }) => {
      const given: Record<string, string> = {};
      for (const { children: [key, value] = [] } of node.children ?? []) {
        if (!KEYS.includes(key?.value))
          throw new InputError(
            `${place()}: unknown key ${JSON.stringify(key?.value)}.${didYouMean(String(key?.value), KEYS)}`,
          );
        if (key?.value === "arguments") given.argumentsText = compactText(nodeText(value as Node, text));
        else given[key?.value] = value?.value;
      }
      if (typeof given.tool !== "string")
        throw new InputError(`${place()}: a sample needs "tool", a string.`);
      return { ...given, tool: given.tool };
    }),
  );
}

export function givenSamples(list: GivenSample[]): Sample[] {
  return list.map(({ id, tool, arguments: value, argumentsText }, index) => ({
    id: id ?? `${tool}:${index + 1}`,
    tool,
    text: argumentsText ?? (value === undefined ? undefined : stringifyExact(value)),
    origin: "given",
  }));
}
