import { getOwn } from "../json/value.js";
import type { Notice, Stack } from "../run/types.js";
import * as en from "./en/index.js";
import type { RuleId } from "./facts.js";
import * as ko from "./ko/index.js";
import { enforcerFor, remedyFor } from "./remedy.js";
import type { Language, RuleText } from "./types.js";

const LANGUAGES = { en, ko };

/** Undefined for a rule that this version doesn't know, as a stored run may have. */
export function ruleText(rule: string, language: Language): RuleText<RuleId> | undefined {
  const { rules, offer } = LANGUAGES[language];
  const text = getOwn<RuleText<RuleId>>(rules, rule);
  if (text === undefined) return undefined;
  const fix: typeof text.fix = (finding, stack) => {
    const remedy = remedyFor(finding, stack);
    return remedy ? `${text.fix(finding, stack)} ${offer(remedy)}` : text.fix(finding, stack);
  };
  return { ...text, fix };
}

/** The one cause of all that a server does with arguments that it never checked. */
export function unvalidatedText(tools: number, stack: Stack, language: Language) {
  const { headline, fix } = LANGUAGES[language].unvalidated;
  return { headline: headline(tools), fix: fix[enforcerFor(stack)] };
}

/** A stored run may have a code that this version doesn't know, and then its stored English stands. */
export function noticeText({ code, facts = {}, reason = code }: Notice, language: Language): string {
  const sentences = LANGUAGES[language].notices;
  return getOwn<(facts: never) => string>(sentences, code)?.(facts as never) ?? reason;
}
