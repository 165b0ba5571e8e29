import type { Rule } from "../rule.js";

export const LAYER_RULES: Rule[] = [];
