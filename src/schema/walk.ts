import { appendPointer } from "../json/pointer.js";
import { isObject, mapValues } from "../json/value.js";
import { type Dialect, hasKeyword } from "./dialect.js";
import type { Schema, SchemaObject } from "./types.js";

const SUBSCHEMA_KEYWORDS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
]);
const SUBSCHEMA_MAP_KEYWORDS = new Set([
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
    const isNamed = SUBSCHEMA_MAP_KEYWORDS.has(keyword);
    if (!(isNamed || SUBSCHEMA_KEYWORDS.has(keyword)) || (dialect && !hasKeyword(dialect, keyword))) continue;
    const value = schema[keyword];
    const here = `${at}/${keyword}`;
    if (isNamed ? isObject(value) : Array.isArray(value)) {
      for (const key of Object.keys(value as object)) {
        walkSchema((value as Record<string, unknown>)[key], visit, appendPointer(here, key), dialect);
      }
    } else if (!isNamed) walkSchema(value, visit, here, dialect);
  }
}

/** A copy in which `rewrite` has replaced each schema object, children first. */
export function mapSchema(schema: Schema, rewrite: (copy: SchemaObject) => Schema): Schema {
  if (!isObject(schema)) return schema;
  const map = (child: unknown) => mapSchema(child as Schema, rewrite);
  return rewrite(
    mapValues(schema as SchemaObject, (value, keyword) => {
      if (SUBSCHEMA_MAP_KEYWORDS.has(keyword) && isObject(value)) return mapValues(value, map);
      if (!SUBSCHEMA_KEYWORDS.has(keyword)) return value;
      return Array.isArray(value) ? value.map(map) : map(value);
    }),
  );
}
