import { appendPointer } from "../json/pointer.js";
import { isObject, mapValues } from "../json/value.js";
import type { Schema, SchemaObject } from "./types.js";

const HOLDS_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"],
]);

/** Visits each schema object as it is written, parents first, without following `$ref`. */
export function walkSchema(schema: unknown, visit: (node: SchemaObject, at: string) => void, at = ""): void {
  if (!isObject(schema)) return;
  visit(schema, at);
  for (const keyword of Object.keys(schema)) {
    const held = schema[keyword];
    const isGroup = HOLDS_NAMED_SCHEMAS.has(keyword)
      ? isObject(held)
      : HOLDS_SCHEMAS.has(keyword) && Array.isArray(held);
    if (isGroup) {
      for (const [key, child] of Object.entries(held as object)) {
        walkSchema(child, visit, appendPointer(`${at}/${keyword}`, key));
      }
    } else if (HOLDS_SCHEMAS.has(keyword)) walkSchema(held, visit, `${at}/${keyword}`);
  }
}

/** A copy in which `rewrite` has replaced each schema object, children first. */
export function mapSchema(schema: Schema, rewrite: (copy: SchemaObject) => Schema): Schema {
  if (!isObject(schema)) return schema;
  const map = (child: unknown) => mapSchema(child as Schema, rewrite);
  return rewrite(
    mapValues(schema as SchemaObject, (held, keyword) => {
      if (HOLDS_NAMED_SCHEMAS.has(keyword) && isObject(held)) return mapValues(held, map);
      if (!HOLDS_SCHEMAS.has(keyword)) return held;
      return Array.isArray(held) ? held.map(map) : map(held);
    }),
  );
}
