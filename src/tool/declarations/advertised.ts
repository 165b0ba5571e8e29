// A schema that a server lists. Its author isn't there to mend it, so a call that works today must keep working.
import { isObject } from "../../json/value.js";
import type { SchemaObject } from "../../schema/types.js";
import { compileValidator } from "../../schema/validator.js";
import { walkSchema } from "../../schema/walk.js";
import { JSON_SCHEMA, usableCopy } from "./read.js";
import type { ComputedDefaults, Reading } from "./reading.js";

const SAYS_MORE_OF_KEYS = [
  "additionalProperties",
  "unevaluatedProperties",
  "$ref",
  "allOf",
  "anyOf",
  "oneOf",
];

export function readAdvertised(listed: unknown, defaults: ComputedDefaults, fillsDefaults: boolean): Reading {
  // An SDK's listing has undefined members, which never get to the wire.
  const schema = usableCopy(JSON.parse(JSON.stringify(listed ?? null)));
  const validator = fillsDefaults ? compileValidator(schema) : undefined;
  walkSchema(schema, (node) => {
    // Filling a default that breaks its own schema would turn a valid call into a rejected one.
    if (node.default !== undefined && !validator?.accepts(node.default, node)) defaults.markUnfilled(node);
    if (listsNoKeys(node)) node.additionalProperties = true;
  });
  return { validator: JSON_SCHEMA, schema };
}

/** SDKs write `properties: {}` for a free-form object, and for a schema that they can't convert. */
function listsNoKeys(node: SchemaObject): boolean {
  const { properties, patternProperties } = node;
  const isEmpty = isObject(properties) && Object.keys({ ...properties, ...patternProperties }).length === 0;
  return isEmpty && !SAYS_MORE_OF_KEYS.some((keyword) => keyword in node);
}
