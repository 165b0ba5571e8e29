// What a shape says about the outline of a value, including what its keywords only imply.
import { getOwn, isObject, type JsonObject } from "../json/value.js";
import { itemSchema, type Shape, tupleOf, typesOf } from "../schema/shapes.js";

/** The types that a shape names, or else the one that its keywords speak of. */
export function likelyTypes(shape: Shape): string[] {
  const types = typesOf(shape);
  if (types !== undefined) return types;
  if (shape.properties || shape.required || isMap(shape) || shape.minProperties) return ["object"];
  if (shape.items || shape.prefixItems || shape.minItems || shape.contains) return ["array"];
  const bound = shape.minimum ?? shape.maximum ?? shape.exclusiveMinimum ?? shape.exclusiveMaximum;
  return (bound ?? shape.multipleOf) === undefined ? ["string"] : ["number"];
}

export function isMap(shape: Shape): boolean {
  return (
    constrains(shape.additionalProperties ?? shape.unevaluatedProperties) ||
    constrains(shape.patternProperties)
  );
}

/** The keys that must be there when `key` is. */
export function dependentsOf(shape: Shape, key: string): string[] {
  const needed = getOwn((shape.dependentRequired ?? shape.dependencies) as JsonObject | undefined, key);
  return Array.isArray(needed) ? needed.map(String) : [];
}

/** How many items must follow `contains`. */
export function containedItems(shape: Shape): number {
  return shape.contains === undefined ? 0 : Number(shape.minContains ?? 1);
}

/** How many items have a schema of their own: those of a tuple, and one for all that follow. */
export function distinctItems(shape: Shape): number {
  const { length } = tupleOf(shape);
  return constrains(itemSchema(shape, length)) ? length + 1 : length;
}

/** Validators want a whole tuple even where the schema that they publish has no `minItems`. */
export function leastItems(shape: Shape): number {
  return Math.max(shape.minItems ?? Math.min(tupleOf(shape).length, mostItems(shape)), containedItems(shape));
}

export function mostItems(shape: Shape): number {
  const { length } = tupleOf(shape);
  return Math.min(shape.maxItems ?? Infinity, itemSchema(shape, length) === false ? length : Infinity);
}

function constrains(schema: unknown): boolean {
  return isObject(schema) && Object.keys(schema).length > 0;
}
