import type { Rule } from "../rule.js";
import { contractBroken } from "./contract-broken.js";
import { nullAmbiguous } from "./null-ambiguous.js";

export const CONTRACT_RULES: Rule[] = [contractBroken, nullAmbiguous];
