import { getOwn } from "../../json/value.js";
import type { Rule } from "../rule.js";
import { hitAt, propertiesIn } from "./subschemas.js";

const ISO = /\biso|rfc ?3339|yyyy|hh:mm/i;
const LINK = /ur[il]|link|http|endpoint|href|주소|링크/i;

/** The words that explain a format, in the field's name or description. Other formats are left alone. */
const FORMAT_WORDS: Record<string, RegExp> = {
  "date-time": ISO,
  date: ISO,
  time: ISO,
  duration: ISO,
  email: /mail|메일/i,
  hostname: /host|domain|호스트|도메인/i,
  ipv4: /ip/i,
  ipv6: /ip/i,
  uri: LINK,
  url: LINK,
  uuid: /[ug]uid/i,
};

/** An example or quoted text, a number, or a word about form. */
const EXPLAINS_FORM =
  /["`\d]|'\S+'|\be\.g\b|example|such as|\blike\b|format|pattern|\bform\b|must|only|letter|digit|character|case\b|numeric|\bhex|prefix|suffix|(?:start|begin|end)(?:s|n?ing)? with|separated|slug|semver|base64|[ug]uid|\bur[il]|\biso|yyyy/i;
const EXPLAINS_FORM_IN_KOREAN =
  /형식|형태|포맷|패턴|예[:시)를]|자리|글자|[대소]문자|숫자|영문|진수|접[두미]|로 (?:시작|끝|구분)|만 (?:허용|사용|가능)|어야/;
/** Patterns that only ask for something other than blanks. */
const NOT_BLANK = /^\^?(?:\.\*)?(?:\\S|\.)[+*]?(?:\.\*)?\$?$/;

export const formatUnexplained: Rule<"format-unexplained"> = {
  id: "format-unexplained",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      const { description, key, shapes } = property;
      const { format, pattern, examples } = shapes.find((shape) => shape.format ?? shape.pattern) ?? {};
      const value = format ?? pattern;
      // No description at all is `description-missing`.
      if (value === undefined || description === "" || examples) continue;
      if (EXPLAINS_FORM.test(description) || EXPLAINS_FORM_IN_KOREAN.test(description)) continue;
      const needsNoMore = format
        ? (getOwn(FORMAT_WORDS, format)?.test(`${key} ${description}`) ?? true)
        : NOT_BLANK.test(value);
      if (!needsNoMore)
        yield { ...hitAt(property), variant: format ? "format" : "pattern", facts: { value } };
    }
  },
};
