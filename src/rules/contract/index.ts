import type { Rule } from "../rule.js";
import { contractBroken } from "./contract-broken.js";
import { nullAmbiguous } from "./null-ambiguous.js";

/** `baseline-changed` and `review-due` judge the masked run as a whole, so acceptance/apply-contract.ts applies them. */
export const CONTRACT_RULES: Rule[] = [contractBroken, nullAmbiguous];
