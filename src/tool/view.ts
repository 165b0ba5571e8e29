// Two views of a declared schema under a policy: the one that is listed, and the one that validates.
import { appendPointer, lastKey } from "../json/pointer.js";
import { getOwn, isObject, setOwn } from "../json/value.js";
import { conditionalKeys, isOpenOnPurpose, OBJECT_KEYWORDS, takes } from "../policy/keys.js";
import { ANY_KEY, type Scope } from "../policy/scope.js";
import { defaultOf } from "../schema/fields.js";
import { resolveRef } from "../schema/refs.js";
import { isClosed, itemSchema, type Shapes, tupleOf } from "../schema/shapes.js";
import type { Schema, SchemaObject } from "../schema/types.js";
import { mapSchema, walkSchema } from "../schema/walk.js";

/**
 * `listed` makes defaulted fields optional, and closes objects whose unknown keys are rejected.
 * `enforced` takes the same values once they are corrected. It leaves unknown keys to the corrector,
 * which finds them faster, except in unions, whose branch only the validator can settle.
 */
type Purpose = "listed" | "enforced";

interface FieldContext {
  /** The field, as a pointer into the arguments. */
  path: string;
  /** Absent where the schema is to stay as it was written. */
  scope?: Scope;
  /** Set in one of several schemas that describe an object together: the keys that more than one describes. */
  sharedKeys?: string[];
  inUnion?: boolean;
}

export interface View {
  schema: SchemaObject;
  /** Each schema object, with the first field that it describes. */
  paths: Map<SchemaObject, string>;
}

const IN_PLACE = ["$ref", "allOf", "anyOf", "oneOf"];
const CONDITIONAL = ["if", "dependentSchemas", "dependencies"];
const OWN_KEYS = [...OBJECT_KEYWORDS, "required"];

export function viewOf(shapes: Shapes, scope: Scope | undefined, purpose: Purpose): View {
  const root = shapes.root as SchemaObject;
  const isOldDialect = /draft-0\d/.test(root.$schema ?? "");
  const group = isOldDialect ? "definitions" : "$defs";
  const definitions: Record<string, Schema> = {};
  const names = new Map<string, string>();
  const paths = new Map<SchemaObject, string>();
  const written = new Set<unknown>([true, false]);
  walkSchema(root, (node) => written.add(node));

  function build(declared: Schema, position: FieldContext): Schema {
    const copy = mapSchema(declared, withoutIdentity);
    adapt(declared, copy, position);
    walkSchema(copy, (node) => {
      if (paths.has(node)) return;
      paths.set(node, position.path);
      if (node.$ref !== undefined)
        node.$ref = define(node.$ref, declared as SchemaObject, { path: position.path });
    });
    return copy;
  }

  /** A definition is copied for each different policy that it is used under. */
  function define(ref: string, parent: SchemaObject, position: FieldContext): string {
    const target = resolveRef(root, ref, parent) ?? true;
    const use = JSON.stringify([target, position.scope?.signature, position.sharedKeys, position.inUnion]);
    let name = names.get(use);
    if (name === undefined) {
      const stem = lastKey(ref).replace(/[^\w.-]/g, "") || "Root";
      name = stem;
      for (let count = 2; Object.hasOwn(definitions, name); count++) name = `${stem}${count}`;
      names.set(use, name);
      setOwn<Schema>(definitions, name, true);
      setOwn(definitions, name, build(target, position));
    }
    return `#/${group}/${name}`;
  }

  /** Changes `node`, a copy of `declared`, in place. */
  function adapt(declared: Schema | undefined, copy: Schema | undefined, position: FieldContext): void {
    if (!isObject(declared) || !isObject(copy)) return;
    const [source, node] = [declared as SchemaObject, copy as SchemaObject];
    paths.set(node, position.path);
    const ways = shapes.of(source);
    const inUnion =
      purpose === "enforced" &&
      (position.inUnion || ways.filter((way) => takes(way, "object") || takes(way, "array")).length > 1);
    const applied = [...IN_PLACE, ...CONDITIONAL].filter((keyword) => keyword in source);
    const onlyDelegates =
      applied.length === 1 &&
      IN_PLACE.includes(applied[0] as string) &&
      (source.allOf?.length ?? 1) === 1 &&
      !OWN_KEYS.some((keyword) => keyword in source);
    const isComposite = applied.length > 0 && !onlyDelegates;
    const sharedKeys = position.sharedKeys ?? (isComposite ? keysInSeveralParts(source) : undefined);

    const part = { ...position, sharedKeys, inUnion };
    if (source.$ref !== undefined) node.$ref = define(source.$ref, source, part);
    for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
      for (const [index, each] of (source[keyword] ?? []).entries())
        adapt(each, node[keyword]?.[index], part);
    }
    for (const [key, sourceChild, child] of childrenOf(source, node)) {
      const childScope = sharedKeys?.includes(key) ? undefined : position.scope?.child(key);
      adapt(sourceChild, child, { path: appendPointer(position.path, key), scope: childScope, inUnion });
    }

    if (position.scope === undefined) return;
    if (purpose === "listed") makeDefaultedOptional(source, node, position.scope);
    if (onlyDelegates || position.sharedKeys !== undefined) return;
    if (purpose === "enforced" && !isComposite && !inUnion) {
      if (node.additionalProperties === false) delete node.additionalProperties;
    } else if (position.scope.child(ANY_KEY).rules.onUnknownKey === "reject") close(source, node);
  }

  function keysInSeveralParts(source: SchemaObject): string[] {
    return shapes
      .of(source)
      .flatMap((way) => Object.entries(way.properties ?? {}))
      .flatMap(([key, merged]) => (written.has(merged) ? [] : key));
  }

  function makeDefaultedOptional(source: SchemaObject, node: SchemaObject, scope: Scope): void {
    const isFilled = (key: string) =>
      scope.child(key).rules.onMissing === "default" &&
      shapes
        .of(source)
        .every((way) => defaultOf(shapes.of(getOwn(way.properties, key) ?? true)) !== undefined);
    node.required = source.required?.filter((key) => !isFilled(key));
    if (!node.required?.length) delete node.required;
  }

  function close(source: SchemaObject, node: SchemaObject): void {
    const objects = shapes.of(source).filter((way) => takes(way, "object"));
    if (objects.every(isClosed) || objects.some(isOpenOnPurpose)) return;
    const listed = objects.flatMap((way) => Object.keys(way.properties ?? {}));
    const keys = [...new Set([...listed, ...conditionalKeys(root, source)])];
    const listsAll =
      keys.every((key) => getOwn(source.properties, key) !== undefined) &&
      objects.every((way) => way.patternProperties === source.patternProperties);
    if (listsAll) node.additionalProperties = false;
    else if (!isOldDialect) node.unevaluatedProperties = false;
    else if (objects.every((way) => way.patternProperties === undefined))
      node.propertyNames ??= { enum: keys };
  }

  const schema = build(withRefInlined(root), { path: "", scope }) as SchemaObject;
  if (names.size > 0) schema[group] = definitions;
  return { schema, paths };
}

/** Every reference is rewritten to name a definition at the root, so other names would only clash. */
function withoutIdentity(node: SchemaObject): SchemaObject {
  for (const keyword of ["$schema", "$id", "$anchor", "$defs", "definitions"]) delete node[keyword];
  return node;
}

/** Hosts look for parameters at the root. */
function withRefInlined(root: SchemaObject): SchemaObject {
  const { $ref, ...own } = root;
  const target = $ref !== undefined && !OWN_KEYS.some((keyword) => keyword in own) && resolveRef(root, $ref);
  return isObject(target) ? { ...target, ...own } : root;
}

/** The schemas of an object's or array's members, each with its key, as declared and as copied. */
function childrenOf(source: SchemaObject, node: SchemaObject) {
  const list = (parent: SchemaObject) => [
    ...Object.entries(parent.properties ?? {}),
    ...Object.entries(tupleOf(parent)),
    ...[
      ...Object.values(parent.patternProperties ?? {}),
      parent.additionalProperties,
      itemSchema(parent, Infinity),
    ].map((schema) => [ANY_KEY, schema] as const),
  ];
  const copies = list(node);
  return list(source).map(([key, schema], index) => [key, schema, copies[index]?.[1]] as const);
}
