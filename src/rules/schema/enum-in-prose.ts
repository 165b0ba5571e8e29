import { membersOf, type Shape, typesOf } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { hitAt, propertiesIn } from "./subschemas.js";

const QUOTED = String.raw`["'\x60][\w가-힣./+-]+["'\x60]`;
const BARE = String.raw`(?!(?:or|and)\b)\w(?:[\w+-]*\w)?`;
const listOf = (choice: string) => {
  const glossed = String.raw`${choice}(?: \([^()]{1,60}\))?`;
  return String.raw`${glossed}(?:(?:,? (?:or|and) |, ?| ?\| ?)${glossed})+`;
};
const PROMISE = String.raw`(?:one of|(?<=^|[,:(.] ?|be |is )either|(?:valid|allowed|possible|supported|accepted) (?:values|options)(?: are)?|options|choices):?\s+[\[(]?`;
const CATEGORY =
  "(?:type|kind|mode|order|direction|status|state|level|format|priority|visibility|strategy|method|action|operation)";
const KOREAN_PROMISE = "(?:(?:허용|지원)(?:하는|되는)?|가능한|유효한) ?값|선택지";
const KOREAN_CATEGORY = "종류|유형|모드|순서|방향|상태|수준|형식|우선순위|방식";
const ANY_LIST = listOf(`(?:${QUOTED}|${BARE})`);
const LIST_END = String.raw`(?=(?:입니다)?\s*(?:$|\.(?:\s|$)|[;)\]\n]))`;

/** After words that promise a full list, any words will do. Otherwise they must be quoted, joined by "or", or follow a word like "mode". */
const CHOICES = [
  new RegExp(String.raw`\b${PROMISE}(${ANY_LIST})${LIST_END}`, "i"),
  new RegExp(String.raw`(?:^|[:(,] ?|\b(?:can|must|should) be )(${listOf(QUOTED)})${LIST_END}`, "i"),
  new RegExp(
    String.raw`(?:: |\()(${BARE}(?:, ${BARE})+,? or ${BARE}|${BARE}(?: ?\| ?${BARE})+)${LIST_END}`,
    "i",
  ),
  new RegExp(String.raw`\b${CATEGORY}\b[^.:(]{0,40}(?:: |\(| [-–—] )(${listOf(BARE)})${LIST_END}`, "i"),
  new RegExp(String.raw`(?<=^|[.:(\n] ?|[은는] )(${ANY_LIST}) ?(?:중|가운데)(?:에서)? ?(?:하나|택|선택)`),
  new RegExp(
    String.raw`(?:(?:${KOREAN_PROMISE}|다음 중 하나)[:은는]|(?:${KOREAN_CATEGORY})(?::| ?\()) ?(${ANY_LIST})${LIST_END}`,
  ),
];
/** A line such as "- squash: one commit". */
const BULLET = String.raw`\n[ \t]*[-*•] (${QUOTED}|${BARE})(?:(?::| [-–—(]).*)?(?=\n|$)`;
const BULLETS = new RegExp(
  String.raw`(?:\b(?:one of|values|${CATEGORY})\b|중 하나|${KOREAN_PROMISE}|${KOREAN_CATEGORY})[^.:\n]{0,40}:((?:${BULLET}){2,})(?!\n[ \t]*[-*•])`,
  "i",
);
/** The list is a sample or applies only in one case, or the value is made of several of its words. */
const OPEN_ENDED =
  /\be\.?g\b|\betc\b|\bex\.|example|such as|\blike\b|includ|\bcommon|\bother\b|\bcustom|\bany\b|\bif\b|separated|combin|\.\.\.|…|예[:시)를]| 등(?![가-힣])|같은|기타|포함|구분|조합|경우/i;
/** These are kinds of value, not values. */
const KIND = /^(?:id|name|path|url|uri|number|string|email|username|uuid|sha|slug|branch|tag)$/i;

export const enumInProse: Rule<"enum-in-prose"> = {
  id: "enum-in-prose",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      const { shapes } = property;
      const description = property.description.replaceAll(/ (?:또는|혹은) /g, " or ");
      if (!/[,|\n]| or /.test(description) || !shapes.some(isString) || shapes.some(isRestricted)) continue;
      const choices = choicesIn(description.slice(0, 2000));
      if (choices)
        yield { ...hitAt(property), facts: { choices: choices.map((each) => `"${each}"`).join(", ") } };
    }
  },
};

const isString = (shape: Shape) => typesOf(shape)?.includes("string");
const isRestricted = (shape: Shape) => (membersOf(shape) ?? shape.pattern ?? shape.format) !== undefined;

function choicesIn(description: string): string[] | undefined {
  const words = OPEN_ENDED.test(description) ? undefined : (bulletsIn(description) ?? listIn(description));
  if (words === undefined || words.filter((word) => KIND.test(word)).length > 1) return undefined;
  return words.map((word) => word.replace(/["'`]/g, ""));
}

function bulletsIn(description: string): string[] | undefined {
  const lines = description.includes(":\n") ? BULLETS.exec(description)?.[1] : undefined;
  return lines?.match(/(?<=\n[ \t]*[-*•] )[^\s:]+/g) ?? undefined;
}

function listIn(description: string): string[] | undefined {
  for (const pattern of CHOICES) {
    const list = pattern.exec(description)?.[1];
    if (list) return list.replace(/ \([^()]*\)/g, "").split(/,? (?:or|and) |, ?| ?\| ?/);
  }
  return undefined;
}
