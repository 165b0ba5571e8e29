// Which keys of an object a schema knows, and where it is open on purpose.
import { isObject } from "../json/value.js";
import { resolveRef } from "../schema/refs.js";
import { isClosed, type Shape, type Shapes, typesOf } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";

export const OBJECT_KEYWORDS = [
  "properties",
  "patternProperties",
  "additionalProperties",
  "unevaluatedProperties",
];

export function takes(shape: Shape, type: string): boolean {
  return typesOf(shape)?.includes(type) ?? true;
}

/** A map, a free-form object, or one that says it takes more keys than it lists. */
export function isOpenOnPurpose(shape: Shape): boolean {
  if (isClosed(shape)) return false;
  const { properties, required = [], additionalProperties, unevaluatedProperties } = shape;
  if (properties === undefined || (additionalProperties ?? unevaluatedProperties) !== undefined) return true;
  return required.some((key) => !Object.hasOwn(properties, key));
}

/** Whether a value with no unknown key can nest no deeper than `schema`, which must have no `$ref`. */
export function boundsDepth(shapes: Shapes, schema: Schema): boolean {
  return shapes.of(schema).every((way) => {
    const { items, prefixItems, properties = {}, patternProperties } = way;
    if (takes(way, "array") && !(isObject(items) && !prefixItems && boundsDepth(shapes, items))) return false;
    if (!takes(way, "object")) return true;
    if (isOpenOnPurpose(way) || patternProperties || conditionalKeys(shapes.root, schema).length > 0)
      return false;
    return Object.values(properties).every((each) => boundsDepth(shapes, each));
  });
}

/** The keys listed under `if`, `then`, `else` and dependent schemas, which shapes leave out. */
export function conditionalKeys(root: Schema, schema: Schema): string[] {
  const keys = new Set<string>();
  const seen = [new Set<unknown>(), new Set<unknown>()] as const;

  function gather(node: unknown, isConditional: boolean): void {
    const visited = seen[isConditional ? 1 : 0];
    if (!isObject(node) || visited.has(node)) return;
    visited.add(node);
    if (isConditional) for (const key of Object.keys(node.properties ?? {})) keys.add(key);
    const target = typeof node.$ref === "string" && resolveRef(root, node.$ref, node);
    for (const part of [target, node.allOf, node.anyOf, node.oneOf].flat()) gather(part, isConditional);
    const dependents = Object.values(node.dependentSchemas ?? node.dependencies ?? {});
    for (const part of [node.if, node.then, node.else, ...dependents]) gather(part, true);
  }

  gather(schema, false);
  return [...keys];
}
