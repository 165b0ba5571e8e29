import { isObject } from "../json/value.js";
import type { Schema, SchemaObject } from "./types.js";

/** A draft of JSON Schema, as a number that orders them. */
export type Dialect = 4 | 6 | 7 | 2019 | 2020;

const DIALECTS = new Map<string, Dialect>([
  ["draft-04", 4],
  ["draft-06", 6],
  ["draft-07", 7],
  ["draft/2019-09", 2019],
  ["draft/2020-12", 2020],
]);

/** MCP takes a schema that names no dialect as 2020-12. Undefined for a dialect that is not supported. */
export function dialectOf(root: Schema): Dialect | undefined {
  if (!isObject(root) || root.$schema === undefined) return 2020;
  const [, name = ""] = /^https?:\/\/json-schema\.org\/(.*)\/schema#?$/.exec(String(root.$schema)) ?? [];
  return DIALECTS.get(name);
}

/** The first and last dialect of each keyword that some of them lack. */
const LIFETIMES = new Map<string, [Dialect, Dialect]>(
  (
    [
      [4, 7, "dependencies"],
      [4, 2019, "additionalItems"],
      [6, 2020, "$id const contains propertyNames"],
      [7, 2020, "if then else"],
      [2019, 2019, "$recursiveRef $recursiveAnchor"],
      [2019, 2020, "$anchor dependentRequired dependentSchemas minContains maxContains"],
      [2019, 2020, "unevaluatedItems unevaluatedProperties"],
      [2020, 2020, "prefixItems $dynamicRef $dynamicAnchor"],
    ] as const
  ).flatMap(([first, last, keywords]) => keywords.split(" ").map((keyword) => [keyword, [first, last]])),
);

export function hasKeyword(dialect: Dialect, keyword: string): boolean {
  const lifetime = LIFETIMES.get(keyword);
  return lifetime === undefined || (lifetime[0] <= dialect && dialect <= lifetime[1]);
}

/** Up to draft 7, a `$ref` hides the keywords beside it. These assert nothing, so they may stay. */
const KEPT_BESIDE_REF = new Set([
  ...["$ref", "$schema", "$defs", "definitions"],
  ...["title", "description", "default", "examples", "writeOnly"],
]);

const BOUND = /^(?:min|max|exclusiveM|multipleOf)/;

/**
 * One schema object with only the keywords that count in its dialect, spelled as later drafts do,
 * and its bounds as doubles. It is the same object where nothing had to change.
 */
export function inEffect(node: SchemaObject, dialect: Dialect): SchemaObject {
  const isHiding = dialect <= 7 && node.$ref !== undefined;
  let result = node;
  const edited = () => {
    if (result === node) result = { ...node };
    return result;
  };
  for (const keyword of Object.keys(node)) {
    if (isHiding ? !KEPT_BESIDE_REF.has(keyword) : !hasKeyword(dialect, keyword)) delete edited()[keyword];
    else if (typeof node[keyword] === "bigint" && BOUND.test(keyword))
      edited()[keyword] = Number(node[keyword]);
  }
  if (dialect > 4 || isHiding) return result;
  if (typeof node.id === "string") edited().$id = node.id;
  for (const [flag, bound] of DRAFT_4_FLAGS) {
    if (node[flag]) edited()[flag] = result[bound];
    if (node[flag] !== undefined) delete edited()[node[flag] ? bound : flag];
  }
  return result;
}

const DRAFT_4_FLAGS = [
  ["exclusiveMinimum", "minimum"],
  ["exclusiveMaximum", "maximum"],
] as const;
