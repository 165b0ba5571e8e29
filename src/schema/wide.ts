// TypeBox asks a value for each property that the schema lists, and finds unknown keys with one
// pattern of all the known ones. Over every sample of a wide object, that cost grows with the square.
import { getOwn, isObject, type Json } from "../json/value.js";
import type { Schema, SchemaObject } from "./types.js";

const WIDE = 64;

/** With these, a subschema's verdict depends on where it stands, so it can't be judged apart. */
const NEEDS_CONTEXT = ["unevaluatedProperties", "$dynamicRef", "$recursiveRef", "$anchor"];

/** Rewrites each wide object among the nodes of `root` to look up the keys that a value has. Verdicts only. */
export function lookUpKeys(
  root: Schema,
  nodes: SchemaObject[],
  accepts: (schema: Schema, value: Json) => boolean,
): void {
  const wide = nodes.filter(
    (node) => !node.patternProperties && Object.keys(node.properties ?? {}).length >= WIDE,
  );
  const needsContext = (node: SchemaObject) =>
    NEEDS_CONTEXT.some((keyword) => keyword in node) ||
    (node.$id !== undefined && node !== root) ||
    /\/(properties|additionalProperties)\b/.test(node.$ref ?? "");
  if (wide.length === 0 || nodes.some(needsContext)) return;
  for (const node of wide) {
    const { properties, additionalProperties = true } = node;
    const check = (value: unknown) =>
      !isObject(value) ||
      Object.entries(value).every(([key, member]) =>
        accepts(getOwn(properties, key) ?? additionalProperties, member),
      );
    node["~refine"] = [{ check, error: String }];
    delete node.properties;
    delete node.additionalProperties;
  }
}
