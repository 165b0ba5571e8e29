import type { Rule } from "../rule.js";
import { arrayWithoutItems } from "./array-without-items.js";
import { boundTooLarge } from "./bound-too-large.js";
import { defaultContradictsProse } from "./default-contradicts-prose.js";
import { defaultDynamic } from "./default-dynamic.js";
import { defaultInvalid } from "./default-invalid.js";
import { defaultOnlyInProse } from "./default-only-in-prose.js";
import { defaultRequired } from "./default-required.js";
import { descriptionMissing } from "./description-missing.js";
import { enumInProse } from "./enum-in-prose.js";
import { formatUnexplained } from "./format-unexplained.js";
import { headerInvalid } from "./header-invalid.js";
import { idAsInteger } from "./id-as-integer.js";
import { nameInvalid } from "./name-invalid.js";
import { providerUnsupported } from "./provider-unsupported.js";
import { refUnresolved } from "./ref-unresolved.js";
import { rootNotObject } from "./root-not-object.js";
import { schemaEmpty } from "./schema-empty.js";
import { schemaInvalid } from "./schema-invalid.js";

export const SCHEMA_RULES: Rule[] = [
  schemaInvalid,
  refUnresolved,
  rootNotObject,
  headerInvalid,
  defaultInvalid,
  providerUnsupported,
  nameInvalid,
  schemaEmpty,
  defaultRequired,
  defaultContradictsProse,
  arrayWithoutItems,
  boundTooLarge,
  defaultOnlyInProse,
  defaultDynamic,
  enumInProse,
  idAsInteger,
  formatUnexplained,
  descriptionMissing,
];
