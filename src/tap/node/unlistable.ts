// zod says which type has no JSON Schema form, and not which field has that type.
import { appendPointer } from "../../json/pointer.js";

interface Schema {
  _zod?: { def: { type: string; shape?: Record<string, Schema> } & Record<string, unknown> };
}

const MESSAGE =
  /^(date|bigint|symbol|undefined|void|map|set|nan|custom|function)\w*( types)? cannot be represented in JSON Schema/i;
const PARTS = ["innerType", "element", "options", "valueType", "left", "right", "items", "in"];

/** The first field of `schema` whose type is the one that `error` names. */
export function unlistableField(schema: unknown, error: unknown): string | undefined {
  const type = MESSAGE.exec((error as Error | undefined)?.message ?? "")?.[1]?.toLowerCase();
  const queue = new Map([[schema as Schema | undefined, ""]]);
  for (const [each, path] of queue) {
    const definition = each?._zod?.def;
    if (!definition) continue;
    if (definition.type === type) return path;
    // Of a pipe, the input side is listed, unless that is `z.preprocess`'s function.
    const isPreprocessed = (definition.in as Schema | undefined)?._zod?.def.type === "transform";
    const parts = (isPreprocessed ? ["out"] : PARTS).flatMap((part) => definition[part] ?? []) as Schema[];
    for (const part of parts) if (!queue.has(part)) queue.set(part, path);
    for (const [key, field] of Object.entries(definition.shape ?? {})) {
      if (!queue.has(field)) queue.set(field, appendPointer(path, key));
    }
  }
  return undefined;
}
