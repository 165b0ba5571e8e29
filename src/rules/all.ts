import { CONTRACT_RULES } from "./contract/index.js";
import { LAYER_RULES } from "./layers/index.js";
import type { Rule } from "./rule.js";
import { SCHEMA_RULES } from "./schema/index.js";
import { TRACE_RULES } from "./trace/index.js";
import { USE_RULES } from "./uses/index.js";

/** Among findings of one severity, a report keeps this order. */
export const RULES: Rule[] = [
  ...CONTRACT_RULES,
  ...USE_RULES,
  ...TRACE_RULES,
  ...LAYER_RULES,
  ...SCHEMA_RULES,
];

export const RULE_IDS: string[] = RULES.map(({ id }) => id);
