import { getOwn, isNumeric, isObject, type Json, jsonType, sameValue, setOwn } from "../json/value.js";
import { type Dialect, dialectOf, inEffect } from "./dialect.js";
import { compilePattern } from "./pattern.js";
import { resolveRef } from "./refs.js";
import type { Schema, SchemaObject } from "./types.js";

/** One way to satisfy a schema: `$ref` and `allOf` merged in, and one branch of each union taken. */
export interface Shape extends SchemaObject {
  /** Patterns that a string must match besides `pattern`. */
  morePatterns?: string[];
}

/** Unions multiply; ways past this many are left out. */
const MAX_SHAPES = 64;
/** As many ways of one union are kept. */
const MAX_BRANCHES = 1_000;

const ANYTHING: Shape[] = [{}];

/** Reads the subschemas of one root as shapes. Shapes guide; only the validator gives verdicts. */
export class Shapes {
  readonly #known = new Map<SchemaObject, Shape[]>();
  readonly #dialect: Dialect;
  /** Some ways of a subschema that was read were left out. */
  isCapped = false;

  constructor(readonly root: Schema) {
    this.#dialect = dialectOf(root) ?? 2020;
  }

  /** `open` has the schemas that are being expanded. A deadline may cut that short, so only results are kept. */
  of(schema: Schema, open?: Set<Schema>): Shape[] {
    if (typeof schema === "boolean") return schema ? ANYTHING : [];
    let shapes = this.#known.get(schema);
    if (shapes === undefined) {
      // A reference that leads back here adds nothing.
      if (open?.has(schema)) return ANYTHING;
      shapes = this.#expand(schema, open);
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

  #expand(written: SchemaObject, outer?: Set<Schema>): Shape[] {
    const schema = inEffect(written, this.#dialect);
    if (!(schema.$ref !== undefined || schema.allOf || schema.anyOf || schema.oneOf)) return [schema];
    const { $ref, allOf = [], anyOf, oneOf, ...own } = schema;
    const open = (outer ?? new Set()).add(written);
    const choices = allOf.map((part) => this.of(part, open));
    if ($ref !== undefined) choices.unshift(this.of(resolveRef(this.root, $ref, written) ?? true, open));
    for (const union of [anyOf, oneOf])
      if (union) choices.push(union.flatMap((branch) => this.of(branch, open)));
    return choices.reduce((shapes, choice) => this.#product(shapes, choice), [own]);
  }

  #product(shapes: Shape[], others: Shape[]): Shape[] {
    const limit = Math.min(Math.max(MAX_SHAPES, shapes.length, others.length), MAX_BRANCHES);
    const product: Shape[] = [];
    for (const shape of shapes) {
      for (const other of others) {
        if (product.length === limit) {
          this.isCapped = true;
          return product;
        }
        const merged = merge(shape, other);
        if (merged !== undefined) product.push(merged);
      }
    }
    return product;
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

export function patternsOf({ pattern, morePatterns }: Shape): string[] {
  return pattern === undefined ? [] : [pattern, ...(morePatterns ?? [])];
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

/** The schemas of the items that have one each, in either dialect's spelling. */
export function tupleOf({ items, prefixItems = [] }: Shape): Schema[] {
  return Array.isArray(items) ? items : prefixItems;
}

export function itemSchema(shape: Shape, index: number): Schema {
  if (Array.isArray(shape.items)) return shape.items[index] ?? shape.additionalItems ?? true;
  return shape.prefixItems?.[index] ?? shape.items ?? true;
}

const both = (a: Schema, b: Schema): Schema => (a === false || b === false ? false : { allOf: [a, b] });

/** Both shapes at once, or undefined where no type or listed value suits both. Annotations of `a` win. */
function merge(a: Shape, b: Shape): Shape | undefined {
  const merged: Shape = { ...b, ...a };
  if (a.type !== undefined && b.type !== undefined) {
    const widen = (type: string | string[]) =>
      [type].flat().flatMap((t) => (t === "number" ? [t, "integer"] : t));
    const common = widen(a.type).filter((type) => widen(b.type as string | string[]).includes(type));
    if (common.length === 0) return undefined;
    merged.type = common.includes("number") ? common.filter((type) => type !== "integer") : common;
  }
  // An inner one has evaluated every key by the time that the outer one looks.
  if (b.unevaluatedProperties !== undefined) merged.unevaluatedProperties = b.unevaluatedProperties;
  if (a.required && b.required) merged.required = [...new Set([...a.required, ...b.required])];
  const members = membersOf(a) && membersOf(b) && membersOf(a)?.filter((member) => allowsMember(b, member));
  if (members?.length === 0) return undefined;
  if (members) merged.enum = members;
  if (a.pattern !== undefined && b.pattern !== undefined) {
    merged.morePatterns = [...new Set([...patternsOf(a), ...patternsOf(b)])].slice(1);
  }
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
