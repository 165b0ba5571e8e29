// scripts/meta-schemas.js writes the code.
import type { ValidateFunction } from "ajv";

declare const validators: Record<`draft${4 | 6 | 7 | 2019 | 2020}`, ValidateFunction>;
export = validators;
