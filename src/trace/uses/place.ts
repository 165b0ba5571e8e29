// A field's place is the output that follows it across two or more valid values.
import { valueAt } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import { isNumeric, type Json } from "../../json/value.js";
import { asText, occurrences } from "../effects/call-effects.js";
import type { CallOutput, ComparableCall } from "./comparable.js";
import { WORD_BREAK, withoutUndefinedInCode } from "./outputs.js";

export interface Place {
  key: string;
  name: string;
  /** The text on each side of the value, up to the output's edge. */
  before: string;
  after: string;
  /** A value that was seen there. */
  example: Json;
  /** Where the place is in a list: how many outputs the list had then. */
  listSize?: number;
}

/** What one call has at a place. Without `value`, it has nothing there. */
export interface Reading {
  value?: Json;
  output?: CallOutput;
}

const EDGE = "\u0002";
const CONTEXT = 24;
const MAX_WITNESSES = 5;
const MAX_OCCURRENCES = 4;
/** What parts the members of a path, a command or a sentence. A guessed value that spans one is something else. */
const SEPARATOR = new RegExp(`[/\\s${WORD_BREAK}]|^-\\D`);

interface Witness {
  call: ComparableCall;
  value: Json;
}

const isWhole = ({ before, after }: Place) => before === EDGE && after === EDGE;
const framed = ({ text }: CallOutput, value: Json | undefined) =>
  // Python writes True.
  EDGE +
  (typeof value === "boolean" ? text.replace(/\b(True|False)\b/g, (word) => word.toLowerCase()) : text) +
  EDGE;

/** `siblings` are valid calls that differ in the field at `path` alone. */
export function findPlace(siblings: ComparableCall[], path: string): Place | undefined {
  const byText = new Map<string, Witness>();
  for (const call of siblings) {
    const value = valueAt(call.sent, path);
    const didNothing = call.failed && call.effects.list.length === 0;
    if (value === undefined || typeof value === "object" || value === "" || didNothing) continue;
    if (!byText.has(asText(value))) byText.set(asText(value), { call, value });
  }
  const witnesses = [...byText.values()].slice(0, MAX_WITNESSES);
  const candidates = new Map<string, Place>();
  for (const [index, a] of witnesses.entries()) {
    for (const b of witnesses.slice(index + 1)) {
      for (const place of sharedPlaces(a, b)) candidates.set(place.key + place.before + place.after, place);
    }
  }
  const rank = (place: Place) => {
    const outputs = witnesses.flatMap(({ call, value }) =>
      hasValueAt(call, place, value) ? [call.outputs.get(place.key)] : [],
    );
    // An action comes before the reply, then the place that more values follow, then one that is the value alone.
    return (outputs[0]?.effect ? 100 : 0) + outputs.length * 2 + Number(isWhole(place));
  };
  const best = [...candidates.values()]
    .map((place) => ({ place, rank: rank(place) }))
    .sort((a, b) => b.rank - a.rank)[0]?.place;
  const witness = witnesses.find(({ value }) => value === best?.example);
  return best && witness && { ...best, listSize: listSizeAt(witness.call, best.key) };
}

function listSizeAt({ outputs }: ComparableCall, key: string): number | undefined {
  const list = /^.*?\/(?=\d+(\/|$))/s.exec(key)?.[0];
  return list === undefined ? undefined : [...outputs.keys()].filter((each) => each.startsWith(list)).length;
}

/** Each output where both calls have their own value, between the same text. */
function* sharedPlaces(a: Witness, b: Witness): Iterable<Place> {
  for (const [key, ofA] of a.call.outputs) {
    const ofB = b.call.outputs.get(key);
    if (ofB === undefined || ofA.text === ofB.text) continue;
    // An error that quotes a value doesn't show where it is used.
    if (ofA.effect === undefined && (a.call.failed || b.call.failed)) continue;
    for (const [beforeA, afterA] of contexts(ofA, a.value)) {
      for (const [beforeB, afterB] of contexts(ofB, b.value)) {
        const [before, after] = [commonEnd(beforeA, beforeB), commonStart(afterA, afterB)];
        const place = { key, name: nameOf(ofA, before), before, after, example: a.value };
        const isInBoth = hasValueAt(a.call, place, b.value) && hasValueAt(b.call, place, a.value);
        if (before !== "" && after !== "" && !isInBoth) yield place;
      }
    }
  }
}

function contexts(output: CallOutput, value: Json): [before: string, after: string][] {
  const [text, word] = [framed(output, value), asText(value)];
  return occurrences(text, word)
    .slice(-MAX_OCCURRENCES)
    .map((at) => [
      text.slice(Math.max(0, at - CONTEXT), at),
      text.slice(at + word.length, at + word.length + CONTEXT),
    ]);
}

function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

function commonEnd(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a.at(-length - 1) === b.at(-length - 1)) length++;
  return a.slice(a.length - length);
}

/** A word of a command is named after the flag before it. */
function nameOf({ place }: CallOutput, before: string): string {
  const flag = new RegExp(`[ ${WORD_BREAK}](--?[\\w-]+)[= ${WORD_BREAK}]["']?$`).exec(before)?.[1];
  return place === "command" && flag ? `${place} ${flag}` : place;
}

function hasValueAt(call: ComparableCall, { key, before, after }: Place, value: Json): boolean {
  const output = call.outputs.get(key);
  return output !== undefined && framed(output, value).includes(before + asText(value) + after);
}

/** Undefined where it can't be told. `isSibling` says that only this field can have changed the text around it. */
export function readPlace(
  call: ComparableCall,
  path: string,
  place: Place,
  isSibling: boolean,
): Reading | undefined {
  const sent = valueAt(call.sent, path);
  const output = call.outputs.get(place.key);
  if (output === undefined) return readMissing(call, place, sent);
  const isThere = sent !== undefined && hasValueAt(call, place, sent);
  // Where the field's item is left out of a list, the next one moves up into its place.
  const isOwn = isThere && sent !== "";
  if (place.listSize !== undefined && !isOwn && (listSizeAt(call, place.key) ?? 0) < place.listSize)
    return isSibling ? { output } : undefined;
  if (isWhole(place) && output.json !== undefined) return { output, value: output.json };
  if (isThere && sent !== null) return { output, value: sent };

  const text = framed(output, place.example);
  const start = text.indexOf(place.before) + place.before.length;
  const end = start < place.before.length ? -1 : text.indexOf(place.after, start);
  if (end < 0) {
    const isElsewhere = sent !== undefined && sent !== "" && text.includes(asText(sent));
    return isSibling && !isElsewhere ? { output } : undefined;
  }
  const found = text.slice(start, end);
  const isGuess = !isWhole(place) && (text.includes(place.before, start) || SEPARATOR.test(found));
  if (isGuess) return undefined;
  if (found === "undefined" && !withoutUndefinedInCode(text).includes(found)) return { output };
  const parsed = tryParseExact(found);
  const keepsType = isNumeric(place.example) ? isNumeric(parsed) : typeof parsed === typeof place.example;
  return { output, value: keepsType && typeof parsed !== "string" ? parsed : found };
}

/** The output is not there: either its action went out without it, or it has become an object or a list. */
function readMissing(call: ComparableCall, place: Place, sent: Json | undefined): Reading | undefined {
  const action = `${place.key.split(" ", 1)[0]} `;
  const ofAction = [...call.outputs].filter(([key]) => key.startsWith(action));
  if (ofAction.some(([key]) => key.startsWith(`${place.key}/`))) {
    const value = typeof sent === "string" ? tryParseExact(sent) : sent;
    return typeof value === "object" ? { output: ofAction[0]?.[1], value } : undefined;
  }
  const output = ofAction[0]?.[1];
  return output && (output.effect || !call.failed) ? { output } : undefined;
}

export function wholeOutput(key: string, name: string, example: Json): Place {
  return { key, name, before: EDGE, after: EDGE, example };
}
