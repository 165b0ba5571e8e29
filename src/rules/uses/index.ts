import type { Rule } from "../rule.js";
import { fieldIgnored } from "./field-ignored.js";
import { fieldUndeclared } from "./field-undeclared.js";
import { valueClamped } from "./value-clamped.js";
import { valueGarbled } from "./value-garbled.js";
import { valueSwallowed } from "./value-swallowed.js";
import { valueUnescaped } from "./value-unescaped.js";

export const USE_RULES: Rule[] = [
  fieldIgnored,
  valueUnescaped,
  valueGarbled,
  valueSwallowed,
  valueClamped,
  fieldUndeclared,
];
