import { InputError } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { compactText, stringifyExact, tryParse } from "../json/text.js";
import { isObject, isTooDeep, MAX_DEPTH } from "../json/value.js";
import type { Sample } from "./types.js";

const KEYS = ["id", "tool", "arguments", "argumentsText"];

/** One sample as a user wrote it, not yet checked. */
export interface Entry {
  value: unknown;
  /** The text of its `arguments`, where writing the value out again would spell it differently. */
  exactArguments?: string;
}

/** `positionOf` says where an entry stands, to start an error message with. */
export function toSamples(entries: Entry[], positionOf: (index: number) => string): Sample[] {
  const indices = new Map<string, number>();
  return entries.map((entry, index) => {
    const refuse = (cause: string) => new InputError(`${positionOf(index)}: ${cause}`);
    const sample = toSample(entry, index, refuse);
    const earlier = indices.get(sample.id);
    if (earlier !== undefined)
      throw refuse(`the id ${JSON.stringify(sample.id)} is taken by ${positionOf(earlier)}.`);
    indices.set(sample.id, index);
    return sample;
  });
}

function toSample({ value, exactArguments }: Entry, index: number, refuse: (cause: string) => Error): Sample {
  if (!isObject(value))
    throw refuse('a sample must be an object, such as {"tool": "search", "arguments": {}}.');
  const unknown = Object.keys(value).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    const meant = unknown === "name" ? "tool" : unknown === "args" ? "arguments" : unknown;
    const hint = didYouMean(meant, KEYS) || ` A sample has ${KEYS.join(", ")}.`;
    throw refuse(`unknown key ${JSON.stringify(unknown)}.${hint}`);
  }
  const { tool, id = `${tool}:${index + 1}`, arguments: given, argumentsText } = value;
  if (typeof tool !== "string" || tool === "") throw refuse('"tool" must be the name of a tool.');
  if ((typeof id !== "string" && !Number.isSafeInteger(id)) || id === "")
    throw refuse('"id" must be a name or a number.');
  if (argumentsText !== undefined && typeof argumentsText !== "string")
    throw refuse('"argumentsText" must be a string.');
  if (argumentsText !== undefined && given !== undefined)
    throw refuse('give "arguments" or "argumentsText", not both.');

  const parsed = argumentsText === undefined ? given : tryParse(argumentsText);
  if (isTooDeep(parsed)) throw refuse(`the arguments nest deeper than ${MAX_DEPTH} levels.`);
  let text = argumentsText ?? exactArguments ?? (given === undefined ? undefined : stringifyExact(given));
  // A line break would end the message that carries it.
  if (argumentsText !== undefined && parsed !== undefined && /[\r\n]/.test(argumentsText))
    text = compactText(argumentsText);
  return { id: String(id), tool, text, origin: "given" };
}
