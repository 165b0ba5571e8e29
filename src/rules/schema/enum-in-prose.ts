import { membersOf, type Shape, typesOf } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { hitAt, propertiesIn } from "./places.js";

const QUOTED = String.raw`["'\x60][\w./+-]+["'\x60]`;
const BARE = String.raw`(?!(?:or|and)\b)\w(?:[\w+-]*\w)?`;
const listOf = (choice: string) => {
  const glossed = String.raw`${choice}(?: \([^()]{1,60}\))?`;
  return String.raw`${glossed}(?:(?:,? (?:or|and) |, ?| ?\| ?)${glossed})+`;
};
const PROMISE = String.raw`(?:one of|(?<=^|[,:(.] ?|be |is )either|(?:valid|allowed|possible|supported|accepted) (?:values|options)(?: are)?|options|choices):?\s+[\[(]?`;
const CATEGORY = "(?:type|kind|mode|order|direction|status|state|level|format|priority|visibility)";
const LIST_END = String.raw`(?=\s*(?:$|\.(?:\s|$)|[;)\]\n]))`;

/** After words that promise a full list, any words will do. Otherwise they must be quoted, joined by "or", or follow a word like "mode". */
const CHOICES = [
  new RegExp(String.raw`\b${PROMISE}(${listOf(`(?:${QUOTED}|${BARE})`)})${LIST_END}`, "i"),
  new RegExp(String.raw`(?:^|[:(,] ?|\b(?:can|must|should) be )(${listOf(QUOTED)})${LIST_END}`, "i"),
  new RegExp(
    String.raw`(?:: |\()(${BARE}(?:, ${BARE})+,? or ${BARE}|${BARE}(?: ?\| ?${BARE})+)${LIST_END}`,
    "i",
  ),
  new RegExp(String.raw`\b${CATEGORY}\b[^.:(]{0,40}(?:: |\()(${listOf(BARE)})${LIST_END}`, "i"),
];
/** The list is a sample or holds only in one case, or the value is made of several of its words. */
const OPEN_ENDED =
  /\be\.?g\b|\betc\b|\bex\.|example|such as|\blike\b|includ|\bcommon|\bother\b|\bcustom|\bany\b|\bif\b|separated|combin|\.\.\.|…/i;
/** These are kinds of value, not values. */
const KIND = /^(?:id|name|path|url|uri|number|string|email|username|uuid|sha|slug|branch|tag)$/i;

export const enumInProse: Rule = {
  id: "enum-in-prose",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      const { description, shapes } = property;
      if (!/[,|]| or /.test(description) || !shapes.some(isString) || shapes.some(isRestricted)) continue;
      const choices = choicesIn(description.slice(0, 2000));
      if (choices)
        yield { ...hitAt(property), facts: { choices: choices.map((each) => `"${each}"`).join(", ") } };
    }
  },
};

const isString = (shape: Shape) => typesOf(shape)?.includes("string");
const isRestricted = (shape: Shape) => (membersOf(shape) ?? shape.pattern ?? shape.format) !== undefined;

function choicesIn(description: string): string[] | undefined {
  if (OPEN_ENDED.test(description)) return undefined;
  const list = CHOICES.map((pattern) => pattern.exec(description)?.[1]).find(Boolean);
  if (list === undefined) return undefined;
  const words = list.replace(/ \([^()]*\)/g, "").split(/,? (?:or|and) |, ?| ?\| ?/);
  return words.filter((word) => KIND.test(word)).length > 1
    ? undefined
    : words.map((word) => word.replace(/["'`]/g, ""));
}
