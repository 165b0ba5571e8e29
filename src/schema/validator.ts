// The reference validator: it corrects nothing, and is none of the validators under audit.
import { Format } from "typebox/format";
import { Check, CheckContext, CheckSchema, Compile, ErrorContext, ErrorSchema, Stack } from "typebox/schema";
import { Locale, Settings } from "typebox/system";
import { isObject, type Json, mapValues, setOwn } from "../json/value.js";
import { dialectOf, inEffect } from "./dialect.js";
import { readIssues, type SchemaIssue } from "./issues.js";
import { compilePattern, unicodePattern } from "./pattern.js";
import { walkReachable } from "./refs.js";
import type { Schema, SchemaObject } from "./types.js";
import { lookUpKeys } from "./wide.js";

/** The most errors that are collected for one value. TypeBox's own 8 are used up by one union. */
const MAX_ERRORS = 2000;

/** Compiling a schema costs about as much as this many checks without it. */
const CHECKS_BEFORE_COMPILING = 12;

export interface Validator {
  /** `under` is a subschema to judge by, in place of the root. */
  accepts(value: Json, under?: Schema): boolean;
  issues(value: Json, under?: Schema): SchemaIssue[];
}

/** `format` is an annotation unless `formats` is set. The schema must be free of `schemaFaults`. */
export function compileValidator(schema: Schema, { formats = false } = {}): Validator {
  const { root, nodes, copies, namesInheritedKey } = prepare(schema, formats);
  const view = namesInheritedKey ? withoutPrototypes : (value: Json) => value;
  const stack = Stack({}, root);
  const interpret = (node: Schema, value: Json) => CheckSchema(stack, new CheckContext(), node, value);
  lookUpKeys(root, nodes, interpret);
  let checks = 0;
  let compiled: ((value: Json) => boolean) | undefined;
  // Issues come from a copy that `lookUpKeys` has not rewritten.
  let literal: ReturnType<typeof prepare> | undefined;
  return {
    accepts(value, under) {
      if (under === undefined && ++checks > CHECKS_BEFORE_COMPILING) {
        compiled ??= compile(root);
        return compiled(view(value));
      }
      return interpret(copies(under ?? schema), view(value));
    },
    issues(value, under = schema) {
      Settings.Set({ maxErrors: MAX_ERRORS });
      const context = new ErrorContext();
      literal ??= prepare(schema, formats);
      ErrorSchema(Stack({}, literal.root), context, "#", "", literal.copies(under), view(value));
      return readIssues(context.GetErrors().map((error) => ({ ...error, message: Locale.en_US(error) })));
    },
  };
}

/** Whether `text` is in the format, or undefined where the validator doesn't know the format. */
export function isInFormat(format: string, text: string): boolean | undefined {
  return Format.Get(format)?.(text);
}

function compile(root: object | boolean): (value: Json) => boolean {
  try {
    const compiled = Compile(root);
    // The engine parses a function when it is first called.
    compiled.Check({});
    return (value) => compiled.Check(value);
  } catch (error) {
    // Thousands of properties or chained references overflow the stack as code.
    if (!(error instanceof RangeError)) throw error;
    return (value) => Check(root, value);
  }
}

/** A copy of the schema that TypeBox, which reads every dialect's keywords at once, judges as its dialect says. */
function prepare(schema: Schema, formats: boolean) {
  const dialect = dialectOf(schema) ?? 2020;
  const prepared = new Map<unknown, SchemaObject | undefined>();
  let namesInheritedKey = false;
  walkReachable(schema, (node) => prepared.set(node, undefined));

  function copy(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return typeof value === "bigint" ? Number(value) : value;
    if (Array.isArray(value)) return value.map(copy);
    const source = prepared.has(value) ? inEffect(value as SchemaObject, dialect) : (value as SchemaObject);
    const result: SchemaObject = {};
    for (const key of Object.keys(source)) {
      namesInheritedKey ||= key in Object.prototype;
      setOwn(result, key, copy(source[key]));
    }
    if (prepared.has(value)) prepared.set(value, adapt(result));
    return result;
  }

  function adapt(node: SchemaObject): SchemaObject {
    if (!formats && node.format !== undefined) delete node.format;
    if (node.pattern !== undefined) Object.assign(node, { pattern: compilePattern(node.pattern) });
    if (node.patternProperties !== undefined) {
      const entries = Object.entries(node.patternProperties);
      node.patternProperties = Object.fromEntries(entries.map(([key, each]) => [unicodePattern(key), each]));
    }
    namesInheritedKey ||= node.required?.some((key) => key in Object.prototype) ?? false;

    return node;
  }

  const root = copy(schema) as SchemaObject | boolean;
  // Without `$schema`, TypeBox searches the whole schema at each reference.
  if (typeof root === "object") root.$schema ??= "https://json-schema.org/draft/2020-12/schema";
  // A subschema that was put together from the schema's own is copied around theirs.
  const copies = (node: Schema) => (prepared.get(node) ?? copy(node)) as Schema;
  return {
    root,
    nodes: [...prepared.values()].filter((node) => node !== undefined),
    copies,
    namesInheritedKey,
  };
}

/** TypeBox looks for keys with `in`, which would find `toString` on every object. */
function withoutPrototypes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  return isObject(value) ? Object.setPrototypeOf(mapValues(value, withoutPrototypes), null) : value;
}
