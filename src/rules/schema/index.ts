import type { Rule } from "../rule.js";
import { defaultInvalid } from "./default-invalid.js";
import { defaultRequired } from "./default-required.js";
import { refUnresolved } from "./ref-unresolved.js";
import { schemaInvalid } from "./schema-invalid.js";

export const SCHEMA_RULES: Rule[] = [schemaInvalid, refUnresolved, defaultInvalid, defaultRequired];
