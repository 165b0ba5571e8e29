import type { Rule } from "../rule.js";
import { contractBroken } from "./contract-broken.js";

/** `baseline-changed` and `review-due` judge the masked run as a whole, so audit/agreement.ts applies them. */
export const CONTRACT_RULES: Rule[] = [contractBroken];
