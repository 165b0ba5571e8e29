import { getOwn } from "../json/value.js";
import type { Facts, Notice } from "../run/types.js";
import * as en from "./en/index.js";
import { inSandbox as enInSandbox } from "./en/sandbox.js";
import * as ko from "./ko/index.js";
import { inSandbox as koInSandbox } from "./ko/sandbox.js";
import type { Language, NoticeText, RuleText } from "./types.js";

export type RuleId = keyof typeof en.rules;
export type NoticeCode = keyof typeof en.notices;

const LANGUAGES: Record<Language, { rules: Record<string, RuleText>; notices: Record<string, NoticeText> }> =
  { en, ko };

const IN_SANDBOX = { en: enInSandbox, ko: koInSandbox };

/** Undefined for a rule that this version doesn't know, as a stored run may hold. */
export function ruleText(rule: string, language: Language): RuleText | undefined {
  const text = getOwn(LANGUAGES[language].rules, rule);
  return text && IN_SANDBOX[language](text);
}

export function notice(code: NoticeCode, facts?: Facts): Notice {
  const reason = (LANGUAGES.en.notices[code] as NoticeText)(facts ?? {});
  return facts === undefined ? { code, reason } : { code, facts, reason };
}

export function noticeText({ code, facts = {}, reason }: Notice, language: Language): string {
  return language === "en" ? reason : (getOwn(LANGUAGES[language].notices, code)?.(facts) ?? reason);
}
