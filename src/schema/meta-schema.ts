import type { ErrorObject } from "ajv";
import { splitPointer } from "../json/pointer.js";
import { mapValues } from "../json/value.js";
import { type Dialect, hasKeyword } from "./dialect.js";
import validators from "./meta-schemas.generated.cjs";
import type { SchemaObject } from "./types.js";

/** The keywords of `node` that the dialect's meta-schema refuses, each with why. Subschemas are not looked into. */
export function refusedKeywords(node: SchemaObject, dialect: Dialect): Map<string, string> {
  const validate = validators[`draft${dialect}`];
  const refused = new Map<string, string>();
  if (validate(mapValues(node, (value) => (typeof value === "bigint" ? Number(value) : value))))
    return refused;
  for (const error of validate.errors ?? []) {
    const [keyword = "", member] = splitPointer(error.instancePath);
    if (refused.has(keyword) || !hasKeyword(dialect, keyword)) continue;
    const isTuple = keyword === "items" && dialect === 2020 && Array.isArray(node.items);
    const demand = isTuple ? "must be one schema: in 2020-12 a tuple is `prefixItems`" : demandOf(error);
    refused.set(keyword, member === undefined ? demand : `has ${JSON.stringify(member)}, which ${demand}`);
  }
  return refused;
}

function demandOf({ keyword, params, message = "" }: ErrorObject): string {
  if (keyword === "enum") return `must be one of ${params.allowedValues.join(", ")}`;
  if (keyword !== "type") return message;
  return Array.isArray(params.type) ? "must be a schema" : `must be of type ${params.type}`;
}
