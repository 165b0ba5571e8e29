import { getOwn, isNumeric, isObject, type Json, jsonType, sameValue, setOwn } from "../json/value.js";
import { compilePattern } from "./pattern.js";
import { resolveRef } from "./refs.js";
import type { Schema, SchemaObject } from "./types.js";

/** One way to satisfy a schema: `$ref` and `allOf` merged in, and one branch of each union taken. */
export type Shape = SchemaObject;

/** Unions multiply; ways past this many are left out. */
export const MAX_SHAPES = 64;

const ANYTHING: Shape[] = [{}];

/** Reads the subschemas of one root as shapes. Shapes guide; only the validator gives verdicts. */
export class Shapes {
  readonly #known = new Map<SchemaObject, Shape[]>();

  constructor(readonly root: Schema) {}

  of(schema: Schema): Shape[] {
    if (typeof schema === "boolean") return schema ? ANYTHING : [];
    let shapes = this.#known.get(schema);
    if (shapes === undefined) {
      // A reference that leads back here adds nothing.
      this.#known.set(schema, ANYTHING);
      shapes = this.#expand(schema);
      this.#known.set(schema, shapes);
    }
    return shapes;
  }

  /** The shapes of `schema` that `value` was most likely meant for. */
  fitting(schema: Schema, value: Json): Shape[] {
    const shapes = this.of(schema);
    if (shapes.length < 2) return shapes;
    const misfits = shapes.map((shape) => this.#misfit(shape, value));
    const least = Math.min(...misfits);
    return shapes.filter((_, index) => misfits[index] === least);
  }

  #expand(schema: SchemaObject): Shape[] {
    if (!(schema.$ref !== undefined || schema.allOf || schema.anyOf || schema.oneOf)) return [schema];
    const { $ref, allOf = [], anyOf, oneOf, ...own } = schema;
    const choices = [
      ...($ref === undefined ? [] : [this.of(resolveRef(this.root, $ref) ?? true)]),
      ...allOf.map((part) => this.of(part)),
      ...[anyOf, oneOf].flatMap((union) => (union ? [union.flatMap((branch) => this.of(branch))] : [])),
    ];
    return choices.reduce<Shape[]>(
      (shapes, choice) =>
        shapes
          .flatMap((shape) => choice.flatMap<Shape>((other) => merge(shape, other) ?? []))
          .slice(0, MAX_SHAPES),
      [own],
    );
  }

  /** A wrong type weighs most, then a wrong tag of a tagged union, then each key out of place. */
  #misfit(shape: Shape, value: Json): number {
    if (!allowsTypeOf(shape, value)) return 1e6;
    if (!isObject(value)) return allowsMember(shape, value) ? 0 : 1;
    let misfit = (shape.required ?? []).filter((key) => !Object.hasOwn(value, key)).length;
    for (const [key, member] of Object.entries(value)) {
      const ways = this.of(memberSchema(shape, key) ?? false);
      if (ways.length > 0 && !ways.some((way) => allowsMember(way, member))) misfit += 1e3;
      else if (!ways.some((way) => allowsTypeOf(way, member))) misfit += 1;
    }
    return misfit;
  }
}

/** The JSON Schema types that a shape takes, or undefined where it takes any. */
export function typesOf(shape: Shape): string[] | undefined {
  if (shape.type !== undefined) return typeof shape.type === "string" ? [shape.type] : shape.type;
  const members = membersOf(shape);
  return members && [...new Set(members.map(jsonType))];
}

/** The values that `enum` or `const` lists. */
export function membersOf(shape: Shape): Json[] | undefined {
  return shape.const === undefined ? shape.enum : [shape.const];
}

export function allowsTypeOf(shape: Shape, value: Json): boolean {
  const types = typesOf(shape);
  if (types === undefined || types.includes(jsonType(value))) return true;
  return types.includes("integer") && isNumeric(value) && Number.isInteger(Number(value));
}

export function allowsMember(shape: Shape, value: Json): boolean {
  return membersOf(shape)?.some((member) => sameValue(member, value)) ?? true;
}

/** Whether the shape refuses keys that it doesn't list. */
export function isClosed(shape: Shape): boolean {
  return (shape.additionalProperties ?? shape.unevaluatedProperties) === false;
}

/** The schema that a shape gives `key`, by name or as a map entry. Undefined where the key is unknown to it. */
export function memberSchema(shape: Shape, key: string): Schema | undefined {
  const named = getOwn(shape.properties, key);
  if (named !== undefined) return named;
  for (const [pattern, schema] of Object.entries(shape.patternProperties ?? {})) {
    if (compilePattern(pattern)?.test(key)) return schema;
  }
  return (shape.additionalProperties ?? shape.unevaluatedProperties) || undefined;
}

export function itemSchema(shape: Shape, index: number): Schema {
  if (Array.isArray(shape.items)) return shape.items[index] ?? shape.additionalItems ?? true;
  return shape.prefixItems?.[index] ?? shape.items ?? true;
}

const both = (a: Schema, b: Schema): Schema => (a === false || b === false ? false : { allOf: [a, b] });

/** Both shapes at once, or undefined where no type suits both. Annotations of `a` win. */
function merge(a: Shape, b: Shape): Shape | undefined {
  const merged: Shape = { ...b, ...a };
  if (a.type !== undefined && b.type !== undefined) {
    const widen = (type: string | string[]) =>
      [type].flat().flatMap((t) => (t === "number" ? [t, "integer"] : t));
    const common = widen(a.type).filter((type) => widen(b.type as string | string[]).includes(type));
    if (common.length === 0) return undefined;
    merged.type = common.includes("number") ? common.filter((type) => type !== "integer") : common;
  }
  if (a.required && b.required) merged.required = [...new Set([...a.required, ...b.required])];
  if (a.enum && b.enum) merged.enum = a.enum.filter((member) => allowsMember(b, member));
  if (a.properties && b.properties) {
    merged.properties = { ...a.properties };
    for (const [key, schema] of Object.entries(b.properties)) {
      const other = getOwn(a.properties, key);
      setOwn(merged.properties, key, other === undefined ? schema : both(other, schema));
    }
  }
  for (const keyword of ["items", "additionalProperties"] as const) {
    const [x, y] = [a[keyword], b[keyword]];
    if (x !== undefined && y !== undefined && !Array.isArray(x) && !Array.isArray(y))
      merged[keyword] = both(x, y);
  }
  for (const [keywords, tighter] of BOUNDS) {
    for (const keyword of keywords) {
      const [x, y] = [a[keyword], b[keyword]];
      if (x !== undefined && y !== undefined) merged[keyword] = tighter(x, y);
    }
  }
  return merged;
}

const BOUNDS = [
  [["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"], Math.max],
  [["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"], Math.min],
] as const;
