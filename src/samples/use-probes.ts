// Valid values that show what a handler does with a field. None does harm where it goes out unescaped.
import type { Shape } from "../schema/shapes.js";
import { formatOf, hintedMaker } from "./formats.js";
import { rangeOf, tidy } from "./numbers.js";
import type { Scenario } from "./scenarios.js";

/** Each follows the field's name. The letters between the signs make it easy to find again. */
export const PUNCTUATION = {
  slash: "/p1",
  "url-punctuation": "?q1&q2#q3",
  quotes: `'s1'"s2"`,
  "dollar-pattern": "$&r1$$r2",
} as const;

/** The UTF-8 of 회의 has a byte that Windows-1252 lacks, so a reader in that code page fails on it. */
export const NON_ASCII = {
  korean: "회의",
  "korean-decomposed": "회의".normalize("NFD"),
  emoji: "🙂",
} as const;

export const OFFSET = "+09:00";

/** Go's %v and C's %g write a number of seven digits with an exponent. */
const SEVEN_DIGITS = 1_234_567;
const FAR_ABOVE_USUAL = 5_000;
const FEW = 3;

export const isPunctuation = (scenario = "") => Object.hasOwn(PUNCTUATION, scenario);
export const isNonAscii = (scenario = "") => Object.hasOwn(NON_ASCII, scenario);

/** Whether the field takes any text, and not a URL, a date or the like. */
export function isFreeText(shape: Shape, word: string): boolean {
  return formatOf(shape) === undefined && hintedMaker(word, shape.description) === undefined;
}

/** The caller keeps those that the field's pattern and length allow. */
export function stringProbes(shape: Shape, word: string, plain: string): [Scenario, string][] {
  if (/T[\d:.]+Z$/.test(plain)) return [["time-offset", plain.replace(/Z$/, OFFSET)]];
  if (!isFreeText(shape, word)) return [];
  const endings = Object.entries({ ...PUNCTUATION, ...NON_ASCII }) as [Scenario, string][];
  // An identifier or an expression has no room for the hyphen of the other values.
  const letters: [Scenario, string] = ["letters-only", `${word.replaceAll("-", "")}x`];
  return [letters, ...endings.map(([name, ending]): [Scenario, string] => [name, word + ending])];
}

export function numberProbes(shape: Shape): [Scenario, number][] {
  const { least, most, step } = rangeOf(shape);
  const isBounded = most - least < SEVEN_DIGITS;
  const stride = step ?? (most - least >= 4 ? 1 : (most - least) / 4);
  const probes: [Scenario, number][] = [
    ["between-bounds", isBounded ? least + (most - least) * 0.75 : FEW],
    ["large", FAR_ABOVE_USUAL],
    ["seven-digits", SEVEN_DIGITS],
  ];
  // A format such as `int8` is a bound that the reference validator doesn't know.
  return (/int(8|16)$/.test(shape.format ?? "") ? probes.slice(0, 1) : probes)
    .map(([scenario, value]): [Scenario, number] => [scenario, tidy(Math.round(value / stride) * stride)])
    .filter(([, value]) => value > least && value < most);
}
