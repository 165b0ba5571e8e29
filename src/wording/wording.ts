import { getOwn } from "../json/value.js";
import type { Facts, Notice } from "../run/types.js";
import * as en from "./en/index.js";
import * as ko from "./ko/index.js";
import type { Language, NoticeText, RuleText } from "./types.js";

export type RuleId = keyof typeof en.rules;
export type NoticeCode = keyof typeof en.notices;

const LANGUAGES: Record<Language, { rules: Record<string, RuleText>; notices: Record<string, NoticeText> }> =
  { en, ko };

/** Undefined for a rule that this version doesn't know, as a stored run may hold. */
export function ruleText(rule: string, language: Language): RuleText | undefined {
  return getOwn(LANGUAGES[language].rules, rule);
}

export function notice(code: NoticeCode, facts?: Facts): Notice {
  const reason = (LANGUAGES.en.notices[code] as NoticeText)(facts ?? {});
  return facts === undefined ? { code, reason } : { code, facts, reason };
}

export function noticeText({ code, facts = {}, reason }: Notice, language: Language): string {
  return language === "en" ? reason : (getOwn(LANGUAGES[language].notices, code)?.(facts) ?? reason);
}
