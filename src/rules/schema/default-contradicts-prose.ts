import { stringifyExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { defaultOf } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { type StatedDefault, statedDefaults } from "./stated-default.js";
import { hitAt, propertiesIn } from "./subschemas.js";

/** Where the description explains one of these, it stands for "choose for me". */
const SENTINELS: Json[] = [0, -1, "auto", "default"];

const wordsOf = (text: string) => text.toLowerCase().match(/-?\w+(?:[.-]\w+)*/g) ?? ([] as string[]);
const spelling = (value: Json | undefined) =>
  typeof value === "string" && value.toLowerCase().replace(/[\s_-]/g, "");

export const defaultContradictsProse: Rule<"default-contradicts-prose"> = {
  id: "default-contradicts-prose",
  severity: "warning",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      const value = defaultOf(property.shapes);
      // A null default leaves the value to the handler, and the description says what that picks.
      if (value == null || subject.tool.dynamicDefaults?.includes(`${property.at}/default`)) continue;
      const claims = statedDefaults(property);
      if (claims.length === 0 || claims.some((claim) => mayMean(claim, value))) continue;
      if (SENTINELS.includes(value) && wordsOf(property.description).includes(String(value))) continue;
      const stated = claims.map((claim) => contradiction(claim, value)).find(Boolean);
      if (stated) yield { ...hitAt(property), facts: { value: JSON.stringify(value), stated } };
    }
  },
};

function mayMean({ value: stated, text }: StatedDefault, value: Json): boolean {
  if (sameValue(stated, value)) return true;
  if (typeof value === "string" && spelling(stated) === spelling(value)) return true;
  const words = wordsOf(text);
  const isNamed = (part: Json) => part !== "" && words.includes(String(part).toLowerCase());
  return Array.isArray(value) ? value.length > 0 && value.every(isNamed) : isNamed(value);
}

/** The stated default as it is to be quoted, where it can't be this value. */
function contradiction({ value: stated, exact, text }: StatedDefault, value: Json): string | undefined {
  if (Array.isArray(value) && /^all(?: \w+)?$/i.test(text)) {
    const namesOne = value.length === 1 && /^(?!all$|any$)\w+$/i.test(String(value[0]));
    return namesOne ? JSON.stringify(text) : undefined;
  }
  // An empty string, like null, stands for "not given".
  if (stated === undefined || !exact || value === "") return undefined;
  return stringifyExact(stated);
}
