// The reference validator: it corrects nothing, and is none of the validators under audit.
import { Compile } from "typebox/schema";
import { isObject, type Json, mapValues } from "../json/value.js";
import { readIssues, type SchemaIssue } from "./issues.js";
import { compilePattern } from "./pattern.js";
import type { Schema } from "./types.js";
import { mapSchema } from "./walk.js";

export interface Validator {
  accepts(value: Json): boolean;
  issues(value: Json): SchemaIssue[];
}

/** `format` is an annotation unless `formats` is set. The schema must be free of `schemaFaults`. */
export function compileValidator(schema: Schema, { formats = false } = {}): Validator {
  let namesInheritedKey = false;
  const prepared = mapSchema(schema, (node) => {
    if (!formats) delete node.format;
    if (node.pattern !== undefined) Object.assign(node, { pattern: compilePattern(node.pattern) });
    const keys = [...Object.keys(node.properties ?? {}), ...(node.required ?? [])];
    namesInheritedKey ||= keys.some((key) => key in Object.prototype);
    return node;
  });
  const compiled = Compile(prepared as object);
  const view = namesInheritedKey ? withoutPrototypes : (value: Json) => value;
  return {
    accepts: (value) => compiled.Check(view(value)),
    issues: (value) => readIssues(compiled.Errors(view(value))[1]),
  };
}

/** TypeBox looks for keys with `in`, which would find `toString` on every object. */
function withoutPrototypes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  return isObject(value) ? Object.setPrototypeOf(mapValues(value, withoutPrototypes), null) : value;
}
