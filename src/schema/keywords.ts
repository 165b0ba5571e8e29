// What the meta-schemas ask of each keyword. Compiling the meta-schemas themselves would cost
// more than linting hundreds of tools.
import { isNumeric, isObject } from "../json/value.js";
import { type Dialect, hasKeyword } from "./dialect.js";
import { compilePattern, unicodePattern } from "./pattern.js";

/** What is wrong with a keyword's value, if anything. */
type Check = (value: unknown, dialect: Dialect) => string | undefined;

const must =
  (what: string, holds: (value: unknown, dialect: Dialect) => boolean): Check =>
  (value, dialect) =>
    holds(value, dialect) ? undefined : `must be ${what}`;

const TYPES = new Set<unknown>(["null", "boolean", "object", "array", "number", "string", "integer"]);

const isString = (value: unknown) => typeof value === "string";
const isSchema = (value: unknown) => typeof value === "boolean" || isObject(value);
const isSchemaList = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every(isSchema);
const isSetOf = (value: unknown, isMember: (member: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.every(isMember) && new Set(value).size === value.length;
const isNames = (value: unknown) => isSetOf(value, isString);
const isType = (value: unknown) => TYPES.has(value);

const string = must("a string", isString);
const boolean = must("true or false", (value) => typeof value === "boolean");
const number = must("a number", isNumeric);
const count = must(
  "an integer of 0 or more",
  (value) => isNumeric(value) && value >= 0 && Number.isInteger(Number(value)),
);
const schema = must("a schema", isSchema);
const schemaList = must("an array of one or more schemas", isSchemaList);
const mapOf =
  (what: string, isMember: (member: unknown) => boolean): Check =>
  (value) => {
    if (!isObject(value)) return "must be an object";
    const key = Object.keys(value).find((key) => !isMember(value[key]));
    return key === undefined ? undefined : `must give ${JSON.stringify(key)} ${what}`;
  };
const schemaMap = mapOf("a schema", isSchema);
const since =
  (first: Dialect, check: Check): Check =>
  (value, dialect) =>
    dialect < first ? undefined : check(value, dialect);
const named = (keywords: string, check: Check) =>
  keywords.split(" ").map((keyword) => [keyword, check] as const);

const CHECKS = new Map<string, Check>([
  ...named("$schema $ref $dynamicRef $recursiveRef title description format", string),
  ...named("$comment contentEncoding contentMediaType", since(7, string)),
  ...named("uniqueItems $recursiveAnchor", boolean),
  ...named("readOnly writeOnly", since(7, boolean)),
  ...named("minimum maximum", number),
  ...named("exclusiveMinimum exclusiveMaximum", (value, dialect) =>
    (dialect > 4 ? number : boolean)(value, dialect),
  ),
  ...named(
    "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
    count,
  ),
  ...named("additionalProperties unevaluatedProperties propertyNames not if then else", schema),
  ...named("additionalItems unevaluatedItems contains", schema),
  ...named("allOf anyOf oneOf prefixItems", schemaList),
  ...named("properties definitions dependentSchemas", schemaMap),
  ...named(
    "$anchor $dynamicAnchor",
    must("a plain name", (value) => isString(value) && /^[A-Za-z_][\w.:-]*$/.test(value)),
  ),
  [
    "$id",
    must(
      "a URI with no fragment",
      (value, dialect) => isString(value) && (dialect <= 7 || !/#./.test(value)),
    ),
  ],
  ["$defs", since(2019, schemaMap)],
  ["deprecated", since(2019, boolean)],
  ["examples", since(6, must("an array", Array.isArray))],
  ["enum", must("an array", Array.isArray)],
  ["multipleOf", must("a number above 0", (value) => isNumeric(value) && value > 0)],
  ["required", must("an array of property names, each listed once", isNames)],
  ["dependentRequired", mapOf("an array of property names", isNames)],
  [
    "dependencies",
    mapOf("a schema or an array of property names", (value) => isSchema(value) || isNames(value)),
  ],
  [
    "type",
    must(
      `one of ${[...TYPES].join(", ")}, or an array of these`,
      (value) => isType(value) || (isSetOf(value, isType) && value.length > 0),
    ),
  ],
  [
    "items",
    (value, dialect) => {
      if (!Array.isArray(value)) return schema(value, dialect);
      return dialect < 2020
        ? schemaList(value, dialect)
        : "must be one schema: in 2020-12 a tuple is `prefixItems`";
    },
  ],
  [
    "pattern",
    must("a regular expression", (value) => isString(value) && compilePattern(value) !== undefined),
  ],
  [
    "patternProperties",
    (value, dialect) => {
      const key = isObject(value)
        ? Object.keys(value).find((key) => unicodePattern(key) === undefined)
        : undefined;
      if (key === undefined) return schemaMap(value, dialect);
      return `must have regular expressions as keys, and ${JSON.stringify(key)} is none`;
    },
  ],
]);

/** Why the dialect's meta-schema refuses this value for the keyword. Subschemas are not looked into. */
export function keywordFault(keyword: string, value: unknown, dialect: Dialect): string | undefined {
  const fault = CHECKS.get(keyword)?.(value, dialect);
  return fault !== undefined && value !== undefined && hasKeyword(dialect, keyword) ? fault : undefined;
}
