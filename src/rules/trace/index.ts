import type { Rule } from "../rule.js";

export const TRACE_RULES: Rule[] = [];
