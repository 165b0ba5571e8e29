// How two schemas differ in what they tell a model. Spelling is left aside: key order, `$schema`,
// an inlined `$ref`, a list of types for a union, a type beside an enum, an empty `required`.
import { appendPointer } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { getOwn, isNumeric, isObject, type Json, jsonType } from "../../json/value.js";
import { schemaFaults } from "../../schema/faults.js";
import { isClosed, membersOf, type Shape, Shapes, typesOf } from "../../schema/shapes.js";
import type { Schema } from "../../schema/types.js";
import { mapSchema } from "../../schema/walk.js";

/** Most serious first. */
export const SCHEMA_CHANGES = [
  "hidden",
  "required",
  "sealed",
  "lost",
  "changed",
  "opened",
  "closed",
] as const;

export interface SchemaChange {
  kind: (typeof SCHEMA_CHANGES)[number];
  /** The field, as a pointer into the arguments. */
  path: string;
  keyword?: string;
  before?: string;
  after?: string;
}

/** A recursive schema that a host has unrolled is followed this far. */
const DEEPEST_FIELD = 32;

const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const SIZES = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
const KEYWORDS = ["default", ...BOUNDS, ...SIZES, "pattern", "format", "uniqueItems", "description"];

/** Undefined where the host showed something that is no JSON Schema. */
export function shownShapes(shown: Json): Shapes | undefined {
  // Anthropic's API takes null for either of these, and its SDK sends that where the server has none.
  const tidy = mapSchema(shown as Schema, (copy) => {
    for (const keyword of ["properties", "required"]) if (copy[keyword] === null) delete copy[keyword];
    return copy;
  });
  return schemaFaults(tidy).length === 0 ? new Shapes(tidy) : undefined;
}

export function schemaChanges(advertised: Shapes, shown: Shapes): SchemaChange[] {
  const changes: SchemaChange[] = [];
  const compared = new Map<Schema | undefined, Set<Schema | undefined>>();

  function compare(own: Schema[], theirs: Schema[], path: string, depth: number): void {
    const partners = compared.get(own[0]) ?? new Set();
    if (partners.has(theirs[0]) || depth > DEEPEST_FIELD) return;
    compared.set(own[0], partners.add(theirs[0]));
    const a = own.flatMap((schema) => advertised.of(schema));
    const b = theirs.flatMap((schema) => shown.of(schema));
    const [before, after] = [statementsOf(a), statementsOf(b)];
    for (const keyword of new Set([...before.keys(), ...after.keys()])) {
      const change = { path, keyword, before: before.get(keyword), after: after.get(keyword) };
      if (change.before !== change.after)
        changes.push({ kind: change.after ? "changed" : "lost", ...change });
    }
    const openness = opennessChange(a, b, path);
    if (openness) changes.push({ kind: openness, path });
    for (const key of new Set([...a, ...b].flatMap((shape) => Object.keys(shape.properties ?? {})))) {
      const at = appendPointer(path, key);
      const [ownMember, theirMember] = [propertyOf(a, key), propertyOf(b, key)];
      const [wasRequired, isRequired] = [requires(a, key), requires(b, key)];
      if (theirMember.length === 0) changes.push({ kind: "hidden", path: at });
      else if (isRequired && !wasRequired) changes.push({ kind: "required", path: at });
      else if (wasRequired && !isRequired) changes.push({ kind: "lost", path: at, keyword: "required" });
      if (theirMember.length > 0) compare(ownMember, theirMember, at, depth + 1);
    }
    for (const [key, partsOf] of [
      ["0", itemsOf],
      ["*", entriesOf],
    ] as const) {
      if (partsOf(a).length > 0) compare(partsOf(a), partsOf(b), appendPointer(path, key), depth + 1);
    }
  }

  compare([advertised.root], [shown.root], "", 0);
  return changes;
}

const propertyOf = (shapes: Shape[], key: string): Schema[] =>
  shapes.map((shape) => getOwn(shape.properties, key)).filter((schema) => schema !== undefined);
const requires = (shapes: Shape[], key: string) => shapes.some((shape) => shape.required?.includes(key));
const itemsOf = (shapes: Shape[]): Schema[] =>
  shapes.flatMap((shape) => (shape.prefixItems ?? []).concat(shape.items ?? []));
const entriesOf = (shapes: Shape[]): Schema[] =>
  shapes.map((shape) => shape.additionalProperties).filter(isObject);

/** What a field's shapes say, keyword by keyword, as text that is equal where the meaning is. */
function statementsOf(shapes: Shape[]): Map<string, string> {
  const said = new Map<string, Json[]>([
    ["type", shapes.flatMap((shape) => membersOf(shape)?.map(jsonType) ?? typesOf(shape) ?? [])],
    ["enum", shapes.flatMap((shape) => membersOf(shape) ?? [])],
    ...KEYWORDS.map((keyword): [string, Json[]] => [
      keyword,
      shapes.map((shape) => shape[keyword] as Json).filter((value) => isStatement(keyword, value)),
    ]),
  ]);
  const statements = new Map<string, string>();
  for (const [keyword, values] of said) {
    // Through JSON.parse, as the host read it.
    const texts = new Set(values.map((value) => JSON.stringify(JSON.parse(stringifyExact(value)))));
    if (texts.size > 0) statements.set(keyword, [...texts].sort().join(", "));
  }
  return statements;
}

/** Some values say nothing: zod bounds every integer by the safe range, and no size is below 0. */
function isStatement(keyword: string, value: Json | undefined): boolean {
  if (keyword === "default") return value !== undefined;
  if (!isNumeric(value)) return Boolean(value);
  return SIZES.includes(keyword) && keyword.startsWith("min")
    ? value > 0
    : Math.abs(Number(value)) < Number.MAX_SAFE_INTEGER;
}

/** To close an object that lists its keys costs little. To seal a map leaves the model no way to fill it. */
function opennessChange(own: Shape[], theirs: Shape[], path: string): SchemaChange["kind"] | undefined {
  const isObjectShape = (shape: Shape) =>
    typesOf(shape)?.includes("object") ?? shape.properties !== undefined;
  const [a, b] = [own.filter(isObjectShape), theirs.filter(isObjectShape)];
  if (a.length === 0 || b.length === 0 || a.every(isClosed) === b.every(isClosed)) return undefined;
  if (a.every(isClosed)) return "opened";
  const isMap = (shape: Shape) =>
    Boolean(shape.additionalProperties) || (path !== "" && Object.keys(shape.properties ?? {}).length === 0);
  return a.some(isMap) ? "sealed" : "closed";
}
