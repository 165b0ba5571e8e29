import type { NoticeText, RuleText } from "../types.js";

export const rules = {} satisfies Record<string, RuleText>;

export const notices = {} satisfies Record<string, NoticeText>;
