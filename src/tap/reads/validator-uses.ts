// A validator uses a field where it runs the user's code on it: a refinement may act, and a transform may rename.
import { oncePer } from "../../common/once.js";
import { appendPointer } from "../../json/pointer.js";

interface Definition {
  /** Zod 3 names its type here. In zod 4 that is `type`, which in zod 3 is an array's element. */
  typeName?: string;
  type?: unknown;
  checks?: { _zod?: { def: { check: string } } }[];
  shape?: Record<string, unknown> | (() => Record<string, unknown>);
  innerType?: unknown;
  element?: unknown;
  catchall?: unknown;
  keyType?: unknown;
  valueType?: unknown;
  options?: unknown[];
}

interface AnySchema {
  _zod?: { def: Definition };
  _def?: Definition;
  "~standard"?: { vendor?: string };
}

/** Not `literal`: to demand one value, as `confirm: z.literal(true)` does, is a use. */
const PLAIN_TYPES = /^(string|number|boolean|null|enum|nativeenum|any|unknown|never)$/;
const WRAPPERS = /^(optional|nullable|default|prefault|readonly|nonoptional)$/;
const DEEPEST = 12;

const definitionOf = (schema: unknown) => (schema as AnySchema)?._zod?.def ?? (schema as AnySchema)?._def;

export const isZodSchema = (schema: unknown) => definitionOf(schema) !== undefined;

/** The pointers that a tool's declared input may use: a zod schema, a shape of them, or JSON Schema. */
export const usedByInput = oncePer((input: object): string[] => {
  const standard = (input as AnySchema)["~standard"];
  if (isZodSchema(input) || standard) return standard?.vendor === "mcp" ? [] : usedBy(input, "");
  if ((input as { type?: unknown }).type === "object") return [];
  const members = Object.entries(input);
  if (!members.every(([, member]) => isZodSchema(member))) return [""];
  return members.flatMap(([key, member]) => usedBy(member, appendPointer("", key)));
});

export function usedBy(schema: unknown, path: string, ancestors: unknown[] = []): string[] {
  const definition = definitionOf(schema);
  if (!definition || ancestors.length > DEEPEST || ancestors.includes(schema)) return [path];
  const type = definition.typeName?.slice("Zod".length).toLowerCase() ?? String(definition.type);
  const isOwnCode = (check?: string) => check === "custom" || (check === "overwrite" && type !== "string");
  if (definition.checks?.some((each) => isOwnCode(each._zod?.def.check))) return [path];
  const within = (inner: unknown, at = path) => usedBy(inner, at, [...ancestors, schema]);
  // The keys below these have no fixed pointers.
  const anyOf = (...inner: unknown[]) =>
    inner.some((each) => each && within(each).length > 0) ? [path] : [];

  if (PLAIN_TYPES.test(type)) return [];
  if (WRAPPERS.test(type)) return within(definition.innerType);
  if (type === "array") return anyOf(definition.element ?? definition.type);
  if (type === "record") return anyOf(definition.keyType, definition.valueType);
  if (type === "union" && definition.options) return definition.options.flatMap((option) => within(option));
  if (type !== "object") return [path];
  const shape = typeof definition.shape === "function" ? definition.shape() : definition.shape;
  const members = Object.entries(shape ?? {}).flatMap(([key, member]) =>
    within(member, appendPointer(path, key)),
  );
  return [...anyOf(definition.catchall), ...members];
}

/** Ajv puts the schema's environment on each function that it compiles. */
export const isAjvValidator = (code: unknown) =>
  typeof code === "function" && Object.hasOwn(code, "schemaEnv");
