// Reads a default out of a description. Where in doubt it reads none.
import { tryParseExact } from "../../json/text.js";
import { getOwn, isNumeric, type Json } from "../../json/value.js";
import { allowsTypeOf, membersOf, type Shape, typesOf } from "../../schema/shapes.js";
import { koreanDefaults, QUOTED } from "./korean-defaults.js";
import { hasType, type Property } from "./subschemas.js";

type Described = Pick<Property, "description" | "shapes">;

export interface StatedDefault {
  /** Absent where the text says something like "the current user". */
  value?: Json;
  /** Whether it is surely the value itself. "30 seconds" may be 30000 to the schema, and "English" "en". */
  exact: boolean;
  /** From the value to the end of the claim. */
  text: string;
}

const NUMBER = String.raw`-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?![\d:/-]|\.\d)`;
const WORD = String.raw`[\w#./~*@+-](?:[\w#./~*@+:-]*[\w/*])?`;
const LIST = String.raw`\[[^\]\n]*\]|\{\}`;

/** "Defaults to", "default value is", "default:", "(default", "default and maximum:". */
const BEFORE_VALUE =
  /\bdefault(?:s|ing)?(?:(?: [a-z]+){0,2}?(?:\s*[:=]| is\b(?: set to)?:?)| to\b:?| of\b|(?= ))\s*/gi;
/** "'asc' (default)", "10 is the default", "true by default". */
const AFTER_VALUE = new RegExp(
  String.raw`(?<![\w'])(${QUOTED}|[\w.-]+)(?: \((?:the )?default\)| is the default\b|( by default\b))`,
  "gi",
);
const IF_OMITTED = String.raw`\b(?:if|when) (?:(?:this|it) is )?(?:omitted|unset|unspecified|absent|left out|not (?:specified|provided|set|given|supplied))\b`;
/** Without the word "default": "If omitted, uses 30", "30 if not set", "Falls back to 30." */
const IMPLIED = new RegExp(
  [
    `${IF_OMITTED},? (?:(?:it )?(?:uses|assumes|returns) )?(?=(.*))`,
    String.raw`(?<![\w']|(?:fails with|error|status) )(${QUOTED}|[\w.-]+)(?: is (?:used|assumed))? (?=${IF_OMITTED})`,
    String.raw`\bfalls? back to (${QUOTED}|${NUMBER})(?=\.?\)?$|\. )`,
  ].join("|"),
  "gi",
);
const MAY_STATE = /default/i;
const MAY_IMPLY = new RegExp(`${IF_OMITTED}|falls? back`, "i");
const SWITCHES: Record<string, boolean> = { on: true, enabled: true, off: false, disabled: false };
/** A claim runs to the end of its sentence, or to the bounds that often follow it. */
const CLAIM = /^.*?(?=\.\s|\.$|[,;] ?(?:max|min|range|up to)|$)/im;
/** "24 hours ago", "10 for lists": the value is relative, or one of several. */
const QUALIFIED =
  /^\S+(?: \w+)? (?:ago|before|after|from|times)\b|^\S+ (?:for|if|when|on) .*\b(?:and|or|else|otherwise)\b/i;
const OPENS_CLAUSE = /(?:^|[.,;(]\s*)$/;
const VALUE = new RegExp(`^(?:(${QUOTED})|(${LIST})|${WORD})`);
const LEADING_NUMBER = new RegExp(`^${NUMBER}`);
const ENDS_HERE = /^\s*(?:$|[.,;()\]\n—–]|- )/;
/** Words that stand where a value would, and name a behaviour or an absence. */
const NO_VALUE =
  /^(?:all|any|none|nothing|empty|blank|unset|undefined|unlimited|now|today|yesterday|current|cwd|random|generated|auto-\w+|automatic|inherited|used|applied|omitted|enabled|disabled|off|on|set|n\/a)$/i;
const LONGEST_DESCRIPTION = 10_000;

/** Each default that the description states, in order. */
export function statedDefaults(property: Described): StatedDefault[] {
  const description = property.description.slice(0, LONGEST_DESCRIPTION).replaceAll("**", "");
  const read = MAY_STATE.test(description) ? named : MAY_IMPLY.test(description) && implied;
  return [...(read ? read(description, property) : []), ...inKorean(description, property)];
}

function inKorean(description: string, property: Described): StatedDefault[] {
  return koreanDefaults(description).map(({ text, isNamed }) => {
    // An unquoted Korean word is a value only where the schema lists it.
    const isMember = property.shapes.some((shape) => membersOf(shape)?.includes(text));
    const { value, exact } = valueIn(isMember ? JSON.stringify(text) : text, property, isNamed);
    return { text, value, exact: exact && isNamed };
  });
}

function named(description: string, property: Described): StatedDefault[] {
  const stated: StatedDefault[] = [];
  const before = (index: number) => description.slice(Math.max(0, index - 4), index);
  for (const { 0: lead, index } of description.matchAll(BEFORE_VALUE)) {
    const text = CLAIM.exec(description.slice(index + lead.length))?.[0] ?? "";
    // With no "is", "to" or colon, "the default branch" names no value, but "(default desc)" does.
    const isBare = /^\w+\s+$/.test(lead);
    if (isBare && !OPENS_CLAUSE.test(before(index))) continue;
    if (/\bby $/i.test(before(index)) && !/[:=]/.test(lead)) continue;
    stated.push({ text, ...valueIn(text, property, !isBare || description[index - 1] === "(") });
  }
  if (!/default\)|(?:is the|by) default/i.test(description)) return stated;
  for (const { 1: text = "", 2: byDefault, index } of description.matchAll(AFTER_VALUE)) {
    // "Mode: fast (default)" names a value, and "local time (default)" doesn't.
    const { value } = valueIn(text, property, !byDefault && /(?:[:,|] | or )$/.test(before(index)));
    const isSwitch = OPENS_CLAUSE.test(before(index)) && property.shapes.some((s) => hasType(s, "boolean"));
    const position = isSwitch ? getOwn(SWITCHES, text.toLowerCase()) : undefined;
    if (value !== undefined) stated.push({ text, value, exact: true });
    // What is off may be the feature, and not the field that turns it off.
    else if (position !== undefined) stated.push({ text, value: position, exact: false });
  }
  return stated;
}

/** These may tell of an outcome as well as of a value, so none is exact. */
function implied(description: string, property: Described): StatedDefault[] {
  return Array.from(description.matchAll(IMPLIED), ([, rest, earlier, fallback]) => {
    const text = CLAIM.exec(rest ?? earlier ?? fallback ?? "")?.[0] ?? "";
    return { text, value: valueIn(text, property, false).value, exact: false };
  });
}

const takesNumbers = (shape: Shape) =>
  typesOf(shape)?.some((type) => type === "number" || type === "integer");

function valueIn(text: string, { shapes }: Described, takesAnyWord: boolean): Omit<StatedDefault, "text"> {
  if (QUALIFIED.test(text)) return { exact: false };
  const allows = (value: Json | undefined) =>
    value !== undefined && shapes.some((shape) => allowsTypeOf(shape, value));
  const { 0: token = "", 1: quoted, 2: list } = VALUE.exec(text) ?? [];
  const word = quoted?.slice(1, -1).replace(/^(["'])(.*)\1$/, "$2") ?? token;
  const exact = ENDS_HERE.test(text.slice(token.length));
  const isString = quoted !== undefined && !quoted.startsWith("`") && allows(word);

  const digits = LEADING_NUMBER.exec(quoted ? word : text)?.[0];
  if (digits !== undefined && shapes.some(takesNumbers)) {
    return {
      value: Number(digits.replaceAll(",", "")),
      exact: ENDS_HERE.test(quoted ? word.slice(digits.length) : text.slice(digits.length)),
    };
  }
  if (isString) return { value: word, exact };
  const literal = tryParseExact(
    list ? list.replaceAll("'", '"') : word.replace(/^(True|False)$/, (w) => w.toLowerCase()),
  );
  if (literal === null || (!isNumeric(literal) && allows(literal))) return { value: literal, exact };
  const member = shapes
    .flatMap((shape) => membersOf(shape) ?? [])
    .find((each) => typeof each === "string" && each.toLowerCase() === word.toLowerCase());
  if (member !== undefined && (exact || quoted)) return { value: member, exact };
  const isName = quoted !== undefined || (takesAnyWord && exact && token !== "" && !NO_VALUE.test(word));
  const hasMembers = shapes.every((shape) => membersOf(shape) !== undefined);
  return isName && !list && !hasMembers && allows(word)
    ? { value: word, exact: exact && quoted !== undefined }
    : { exact: false };
}
