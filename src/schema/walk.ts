import { appendPointer } from "../json/pointer.js";
import { isObject, mapValues } from "../json/value.js";
import { type Dialect, hasKeyword } from "./dialect.js";
import type { Schema, SchemaObject } from "./types.js";

const HOLDS_SCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const HOLDS_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"],
]);

type Visit = (node: SchemaObject, at: string) => void;

/**
 * Visits each schema object as it is written, parents first, without following `$ref`. Given a
 * dialect, it passes over the keywords that the dialect lacks.
 */
export function walkSchema(schema: unknown, visit: Visit, at = "", dialect?: Dialect): void {
  if (!isObject(schema)) return;
  visit(schema, at);
  for (const keyword of Object.keys(schema)) {
    const isNamed = HOLDS_NAMED_SCHEMAS.has(keyword);
    if (!(isNamed || HOLDS_SCHEMAS.has(keyword)) || (dialect && !hasKeyword(dialect, keyword))) continue;
    const held = schema[keyword];
    const here = `${at}/${keyword}`;
    if (isNamed ? isObject(held) : Array.isArray(held)) {
      for (const key of Object.keys(held as object)) {
        walkSchema((held as Record<string, unknown>)[key], visit, appendPointer(here, key), dialect);
      }
    } else if (!isNamed) walkSchema(held, visit, here, dialect);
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
