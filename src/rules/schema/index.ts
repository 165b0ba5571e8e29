import type { Rule } from "../rule.js";

export const SCHEMA_RULES: Rule[] = [];
