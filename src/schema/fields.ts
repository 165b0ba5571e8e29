import { memberOf, splitPointer } from "../json/pointer.js";
import { getOwn, isObject, type Json } from "../json/value.js";
import { itemSchema, memberSchema, type Shape, type Shapes } from "./shapes.js";
import type { Schema } from "./types.js";

/** What a schema says about one field of a value. */
export interface Field {
  /** The ways that the field may be. Empty where the schema doesn't know the key. */
  shapes: Shape[];
  /** The shapes of the object or array that contains it. */
  parents: Shape[];
  /** Listed by name, rather than as a map entry or an item. */
  named: boolean;
  required: boolean;
}

/** The field at `pointer`. Unions on the way are settled by `value`. */
export function fieldAt(shapes: Shapes, pointer: string, value: Json | undefined): Field {
  let schemas: Schema[] = [shapes.root];
  let parents: Shape[] = [];
  let current = value;
  const keys = splitPointer(pointer);
  for (const key of keys) {
    const container = current;
    parents = schemas.flatMap((schema) =>
      container === undefined ? shapes.of(schema) : shapes.fitting(schema, container),
    );
    const isItem = (parent: Shape) =>
      Array.isArray(container) || (!isObject(container) && parent.type === "array");
    const children = parents.map((parent) =>
      isItem(parent) ? itemSchema(parent, Number(key)) : memberSchema(parent, key),
    );
    schemas = [...new Set(children)].filter((child) => child !== undefined);
    current = memberOf(current, key);
  }
  const key = keys.at(-1) ?? "";
  return {
    shapes: schemas.flatMap((schema) => shapes.of(schema)),
    parents,
    named: parents.some((parent) => getOwn(parent.properties, key) !== undefined),
    required: parents.length > 0 && parents.every((parent) => parent.required?.includes(key)),
  };
}

/** The default that the first of these shapes to have one advertises. */
export function defaultOf(shapes: Shape[]): Json | undefined {
  return shapes.find((shape) => shape.default !== undefined)?.default;
}
