import { baselineChanged } from "./contract/baseline-changed.js";
import { CONTRACT_RULES } from "./contract/index.js";
import { REVIEW_DUE } from "./contract/review-due.js";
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

/** These find a change since the baseline, in the run as a whole, so acceptance/apply-contract.ts applies them. */
export const RULES_OF_CHANGE = [baselineChanged, REVIEW_DUE];

export const RULE_IDS: string[] = RULES.map(({ id }) => id);

/** Every rule that a report may name. */
export const ALL_RULES = [...RULES, ...RULES_OF_CHANGE];
export const ALL_RULE_IDS: string[] = ALL_RULES.map(({ id }) => id);
