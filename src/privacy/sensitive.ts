// Sensitive fields: those that the schema marks or the contract lists. Their values are masked whatever they are.
import { lastKey, splitPointer, toPointer } from "../json/pointer.js";
import { isKey, nodeText, parseExact, replaceNodes, stringifyExact, tryParseExact } from "../json/text.js";
import { isTooDeep, type Json } from "../json/value.js";
import { schemaFaults } from "../schema/faults.js";
import { fieldAt } from "../schema/fields.js";
import { Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { walkSchema } from "../schema/walk.js";
import { isSecretField } from "./credentials.js";
import { MASK, MASKED_JSON } from "./secrets.js";

/** One step of a pointer into a schema: to a named field, to any member, or to a branch of the same field. */
const SCHEMA_STEP = /\/properties(\/[^/]*)|\/(items|additionalProperties)|\/(?:any|one|all)Of\/\d+/g;

/** Says whether the field at `path` in the arguments `value` is sensitive. */
export type IsSensitive = (path: string, value?: Json) => boolean;

const isMarked = (shape: { writeOnly?: boolean; format?: string }) =>
  shape.writeOnly === true || shape.format === "password";

/** Undefined where the tool has no sensitive field. A `*` in a pointer stands for any key or index. */
export function sensitiveFields(schema: Json, pointers: string[] = []): IsSensitive | undefined {
  let hasMarks = false;
  walkSchema(isTooDeep(schema) || schema, (node) => {
    hasMarks ||= isMarked(node);
  });
  const shapes = hasMarks && schemaFaults(schema).length === 0 ? new Shapes(schema as Schema) : undefined;
  if (!hasMarks && pointers.length === 0) return undefined;
  const listed = pointers.map(splitPointer);
  return (path, value) => {
    const keys = splitPointer(path);
    const isListed = (wanted: string[]) =>
      wanted.length <= keys.length && wanted.every((key, index) => key === "*" || key === keys[index]);
    const isMarkedAt = (_: string, index: number) =>
      shapes && fieldAt(shapes, toPointer(keys.slice(0, index + 1)), value).shapes.some(isMarked);
    return listed.some(isListed) || keys.some(isMarkedAt);
  };
}

/** A user's own samples may contain a real password, in a field that nobody marked. */
export function withPasswords(isSensitive: IsSensitive | undefined): IsSensitive {
  return (path, value) => isSecretField(lastKey(path), "") || (isSensitive?.(path, value) ?? false);
}

/** `text` is the value at `at`. Null, "" and a missing key stay: they give nothing away, and findings are about them. */
export function maskFields(text: string, at: string, isSensitive: IsSensitive, found?: Set<string>): string {
  const whole = at === "" ? tryParseExact(text) : undefined;
  const masked = replaceNodes(
    text,
    (node, path) => {
      const isValue = !node.children && !isKey(node) && node.value !== null && node.value !== "";
      if (!isValue || !isSensitive(path, whole)) return undefined;
      found?.add(node.type === "string" ? node.value : nodeText(node, text));
      return MASKED_JSON;
    },
    at,
  );
  // Text that is not JSON has no fields to tell apart.
  return masked ?? (text === "" ? text : MASK);
}

/** A password's default is often read from the server's own settings. */
export function maskAdvertisedValues(schema: Json, isSensitive: IsSensitive, defaults: Set<string>): Json {
  const copy = structuredClone(schema);
  walkSchema(copy, (node, at) => {
    const path = at.replace(SCHEMA_STEP, (_, key, items) => key ?? (items ? "/0" : ""));
    const mask = (value: Json, found?: Set<string>) =>
      parseExact(maskFields(stringifyExact(value), path, isMarked(node) ? () => true : isSensitive, found));
    if (node.default !== undefined) node.default = mask(node.default, defaults);
    if (Array.isArray(node.examples)) node.examples = node.examples.map((example) => mask(example));
  });
  return copy;
}
