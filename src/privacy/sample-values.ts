// What came from a sample may be shown, where the text around it may not.
import { unescape as percentDecoded } from "node:querystring";
import { tryParseExact } from "../json/text.js";
import { isTooDeep, type Json } from "../json/value.js";

export const LEFT_OUT = "…";
/** What a handler writes in place of a value that it garbled. */
const GARBLED = ["undefined", "NaN", "[object Object]"];

export type Leaf = [key: string, text: string];

/** Each string, number, boolean and null in a value, with the nearest key above it. */
export function keyedLeaves(value: Json | undefined, key = "", leaves: Leaf[] = []): Leaf[] {
  if (Array.isArray(value)) for (const item of value) keyedLeaves(item, key, leaves);
  else if (typeof value === "object" && value !== null)
    for (const name in value) keyedLeaves(value[name], name, leaves);
  else if (value !== undefined) leaves.push([key, String(value)]);
  return leaves;
}

export function leavesIn(json: string | undefined, key?: string): Leaf[] {
  const value = json === undefined ? undefined : tryParseExact(json);
  return isTooDeep(value) ? [] : keyedLeaves(value, key);
}

/** Says whether text is a value of one of these samples, as it is or as a URL or JSON spells it. */
export function sampleValueTest(samples: (string | undefined)[]): (text: string) => boolean {
  let values: Set<string> | undefined;
  return (text) => {
    values ??= new Set([...new Set(samples)].flatMap((sample) => leavesIn(sample).map(([, value]) => value)));
    const spellings = [
      text,
      percentDecoded(text),
      percentDecoded(text.replaceAll("+", " ")),
      tryParseExact(`"${text}"`),
    ];
    return spellings.some((each) => values?.has(each as string));
  };
}

/** Gives a function that keeps the sample's values in a text, each once, and puts "…" for all the rest. */
export function onlySampleValues(sample: string | undefined): (text: string) => string {
  let values: string[] | undefined;
  return (text) => {
    values ??= leavesIn(sample)
      .flatMap(([, value]) => [value, JSON.stringify(value).slice(1, -1)])
      .concat(GARBLED);
    const found = values
      .filter((value) => text.includes(value))
      .map((value) => ({ value, start: indexOfWord(text, value) }))
      .sort((a, b) => a.start - b.start || b.value.length - a.value.length);
    let shown = "";
    let end = 0;
    for (const { value, start } of found) {
      if (start < end) continue;
      shown += (start > end ? LEFT_OUT : "") + value;
      end = start + value.length;
    }
    return end < text.length ? shown + LEFT_OUT : shown;
  };
}

/** Where `word` stands, other than inside a longer word or number. */
function indexOfWord(text: string, word: string): number {
  const isApart = (index: number) => !/[A-Za-z\d]/.test(text[index] ?? "");
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1)) {
    if (isApart(at - 1) && isApart(at + word.length)) return at;
  }
  return -1;
}
