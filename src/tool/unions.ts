// zod and Valibot take the first branch of a union that fits, and strip the keys that only a later branch declares.
import { appendPointer } from "../json/pointer.js";
import type { Json } from "../json/value.js";
import { isOpenOnPurpose, takes } from "../policy/keys.js";
import { itemSchema, memberSchema, type Shape, type Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";
import { compileValidator } from "../schema/validator.js";
import { walkSchema } from "../schema/walk.js";

/** Gives the paths of the keys that would be stripped from a valid value. Undefined where no union can strip any. */
export function strippedKeyFinder(shapes: Shapes): ((value: Json) => string[]) | undefined {
  let hasUnion = false;
  walkSchema(shapes.root, (node) => {
    hasUnion ||= shapes.of(node).filter((way) => takes(way, "object") || takes(way, "array")).length > 1;
  });
  if (!hasUnion) return undefined;
  const validator = compileValidator(shapes.root);

  /** `own` is the schema that the library follows here, and `later` those of other branches that fit too. */
  function strippedKeys(own: Schema, later: Schema[], value: Json, path: string): string[] {
    if (typeof value !== "object" || value === null) return [];
    const ways = [...new Set([own, ...later].flatMap((schema) => shapes.of(schema)))];
    const [taken, ...others] = ways.length > 1 ? ways.filter((way) => validator.accepts(value, way)) : ways;
    if (taken === undefined) return [];
    return Object.entries(value).flatMap(([key, member]) => {
      const below = (way: Shape) =>
        Array.isArray(value) ? itemSchema(way, Number(key)) : memberSchema(way, key);
      const [schema, elsewhere] = [below(taken), others.flatMap<Schema>((way) => below(way) ?? [])];
      if (schema !== undefined) return strippedKeys(schema, elsewhere, member, appendPointer(path, key));
      return elsewhere.length > 0 && !isOpenOnPurpose(taken) ? appendPointer(path, key) : [];
    });
  }

  return (value) => strippedKeys(shapes.root, [], value, "");
}
