// The least valid sample may get nowhere, and then neither does any sample one step from it. The handler may
// need a field that the schema calls optional, or a check in code may refuse the plain value of a string.
import { groupBy } from "../common/group.js";
import { appendPointer, lastKey, splitPointer } from "../json/pointer.js";
import { stringifyExact } from "../json/text.js";
import { getOwn, isObject, type Json, type JsonObject, mapValues, setOwn } from "../json/value.js";
import type { Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { guessesFor, offeredIn, wordsOf } from "../samples/guesses.js";
import { innerWord } from "../samples/names.js";
import { fieldAt } from "../schema/fields.js";
import type { Reference } from "../schema/reference.js";
import { unexercisedFields } from "./exercised.js";

const MOST_FIELDS = 30;
const MOST_GUESSES = 4;

/** The call ended in an error before it did anything. */
export function isStalled({ reply, effects }: Trace): boolean {
  return (reply === "isError" || reply === "rpc-error") && effects === undefined;
}

export const isWorking = (trace: Trace) =>
  trace.valid === true && trace.outcome === "handled" && !isStalled(trace);

/** Arguments to try as the tool's base, as text. There are none where its base works and reaches every field. */
export function otherBases(base: Trace, traces: Trace[], reference: Reference): string[] {
  const least = sentValue(base.made) as JsonObject;
  if (!isStalled(base)) {
    const blocked = base.outcome === "handled" ? unexercisedFields(traces) : [];
    const keys = new Set(blocked.map((path) => splitPointer(path)[0]));
    if (keys.size === 0) return [];
    return plainFields(traces)
      .filter(([key]) => keys.has(key))
      .flatMap(([key, value]) => withGuesses({ [key]: value }, reference))
      .map((guessed) => stringifyExact({ ...least, ...guessed }));
  }
  // For each field in the schema's order: the base with that field, and with all the fields so far.
  const grown = { ...least };
  const fields = plainFields(traces);
  const fuller = fields.flatMap(([key, value]) => {
    setOwn(grown, key, value);
    return [{ ...least, [key]: value }, { ...grown }];
  });
  const error = base.detail ?? "";
  const asked = { ...Object.fromEntries(fields.filter(([key]) => wordsOf(error).includes(key))), ...least };
  // The same arguments may work by now, where another tool's call has made what they name.
  const bases = [
    least,
    ...fuller,
    ...[least, asked].flatMap((each) => withGuesses(each, reference)),
    ...withOffered(least, error),
  ];
  return [...new Set(bases.map(stringifyExact))];
}

/** The value that the error offers, in each string in turn, and then in all of them. */
function withOffered(whole: JsonObject, error: string): JsonObject[] {
  const offered = offeredIn(error);
  if (offered === undefined) return [];
  const keys = Object.keys(whole).filter((key) => typeof whole[key] === "string");
  return [...keys.slice(0, MOST_FIELDS).map((key) => [key]), keys].map((changed) => ({
    ...whole,
    ...Object.fromEntries(changed.map((key) => [key, offered])),
  }));
}

/** Where several bases each got another field through: all of them in one, then fewer and fewer. */
export function mergedBases(working: Trace[]): string[] {
  let merged: JsonObject = {};
  const texts = working.map(({ made }) => {
    merged = { ...(sentValue(made) as JsonObject), ...merged };
    return stringifyExact(merged);
  });
  return [...new Set(texts)].reverse();
}

/** Each top-level field with its plain valid value. */
function plainFields(traces: Trace[]): [string, Json][] {
  const plain = traces.filter(
    ({ scenario, valid }) => valid && (scenario === "valid" || scenario === "enum-member"),
  );
  return [...groupBy(plain, (trace) => splitPointer(trace.path ?? "")[0] ?? "")]
    .slice(0, MOST_FIELDS)
    .flatMap(([key, [first]]): [string, Json][] => {
      const sent = sentValue(first.made);
      const value = isObject(sent) ? getOwn(sent, key) : undefined;
      return value === undefined ? [] : [[key, value]];
    });
}

/** Copies of `whole` in which each string is its field's first guess, its second, and so on. */
function withGuesses(whole: JsonObject, reference: Reference): JsonObject[] {
  const replace = (value: Json, path: string, nth: number): Json => {
    const inner = (member: Json, key: string | number) => replace(member, appendPointer(path, key), nth);
    if (Array.isArray(value)) return value.map(inner);
    if (isObject(value)) return mapValues(value, inner);
    if (typeof value !== "string") return value;
    const { shapes } = fieldAt(reference.shapes, path, whole);
    const fits = (guess: string) => shapes.some((shape) => reference.isValidUnder(shape, guess));
    const guesses = guessesFor(innerWord("", lastKey(path)), shapes).filter(fits);
    return guesses[nth] ?? guesses.at(-1) ?? value;
  };
  const copies = Array.from({ length: MOST_GUESSES }, (_, nth) => replace(whole, "", nth) as JsonObject);
  const distinct = new Map(copies.map((copy) => [stringifyExact(copy), copy]));
  distinct.delete(stringifyExact(whole));
  return [...distinct.values()];
}
