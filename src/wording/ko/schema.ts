import type * as english from "../en/schema.js";
import type { NoticeText, RuleText, Translation } from "../types.js";

export const rules: Translation<typeof english.rules, RuleText> = {};

export const notices: Translation<typeof english.notices, NoticeText> = {};
