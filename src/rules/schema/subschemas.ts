// The schema as its author wrote it: each subschema once, with the field that it describes.

import { oncePer } from "../../common/once.js";
import { appendPointer, splitPointer } from "../../json/pointer.js";
import { isTooDeep } from "../../json/value.js";
import type { Tool } from "../../run/types.js";
import { resolveRef } from "../../schema/refs.js";
import type { Shape } from "../../schema/shapes.js";
import type { Schema, SchemaObject } from "../../schema/types.js";
import { walkSchema } from "../../schema/walk.js";
import type { AuditedTool, Hit } from "../rule.js";

export interface Subschema {
  node: SchemaObject;
  /** The pointer into the schema. */
  at: string;
  parent?: Subschema;
  /** Where it is in its parent: under `keyword`, and under `key` if that keyword has several. */
  keyword?: string;
  key?: string;
  children: Subschema[];
  /** Where its `$ref` leads. */
  target?: Subschema;
  /** The first field that it describes, as a pointer into the arguments. A condition or map entry has none. */
  path?: string;
}

/** A property that a model has to fill. */
export interface Property extends Pick<Subschema, "at" | "parent"> {
  key: string;
  path: string;
  shapes: Shape[];
  /** Its own, or else the one that a `$ref` or union branch gives. Empty where there is none. */
  description: string;
}

const SAME_VALUE = new Set(["allOf", "anyOf", "oneOf"]);

/** Text pasted from a page has no-break spaces, and Korean from macOS may be decomposed. */
const plain = (text: string) => text.trim().normalize().replaceAll("\u00a0", " ");

const cachedSubschemas = oncePer(({ inputSchema }: Tool) => findSubschemas(inputSchema as Schema));

/** Parents first. The schema may be invalid, so a keyword may have any value. */
export function subschemasOf({ tool, faults }: AuditedTool): Subschema[] {
  return faults.length > 0 && isTooDeep(tool.inputSchema) ? [] : cachedSubschemas(tool);
}

/** None where the schema has faults. */
export const propertiesIn = oncePer((audited: AuditedTool): Property[] => {
  const { reference } = audited;
  if (reference === undefined) return [];
  const properties: Property[] = [];
  for (const { node, at, parent, keyword, key = "", path } of subschemasOf(audited)) {
    if (keyword !== "properties" || path === undefined) continue;
    const shapes = reference.shapes.of(node);
    const description = node.description || shapes.find((shape) => shape.description)?.description || "";
    properties.push({ at, parent, key, path, shapes, description: plain(description) });
  }
  return properties;
});

/** The start of a hit on a subschema, or on one of its keywords. */
export function hitAt({ at, path }: Pick<Subschema, "at" | "path">, keyword?: string): Hit {
  return { schemaPath: keyword === undefined ? at : appendPointer(at, keyword), path: path || undefined };
}

/** The start of a hit on any pointer into the schema. */
export function hitWithin(audited: AuditedTool, schemaPath: string): Hit {
  let enclosing = subschemasOf(audited)[0];
  let path: string | undefined;
  for (; enclosing; enclosing = enclosing.children.find(({ at }) => `${schemaPath}/`.startsWith(`${at}/`))) {
    path = enclosing.path;
  }
  return { schemaPath, path: path || undefined };
}

export function hasType({ type }: SchemaObject, name: string): boolean {
  return Array.isArray(type) ? type.includes(name) : type === name;
}

export function isRequired({ parent, key }: Pick<Subschema, "parent" | "key">): boolean {
  const required = parent?.node.required;
  return Array.isArray(required) && required.includes(key as string);
}

function findSubschemas(root: Schema): Subschema[] {
  const subschemas: Subschema[] = [];
  walkSchema(root, (node, at) => {
    let parent = subschemas.at(-1);
    while (parent && !(at[parent.at.length] === "/" && at.startsWith(parent.at))) parent = parent.parent;
    const { 0: keyword, 1: key } = splitPointer(at.slice(parent?.at.length));
    const subschema = { node, at, parent, keyword, key, children: [], target: undefined, path: undefined };
    parent?.children.push(subschema);
    subschemas.push(subschema);
  });
  const byNode = new Map<Schema | undefined, Subschema>(subschemas.map((each) => [each.node, each]));
  for (const subschema of subschemas) {
    const { node } = subschema;
    if (typeof node.$ref === "string") subschema.target = byNode.get(resolveRef(root, node.$ref, node));
  }
  if (subschemas[0]) assignPaths(subschemas[0]);
  return subschemas;
}

/** A subschema takes its path from where it is written, and failing that from the nearest `$ref` to it. */
function assignPaths(root: Subschema): void {
  const referred: [Subschema, string][] = [[root, ""]];
  function assign(subschema: Subschema, path: string | undefined): void {
    if (path === undefined || subschema.path !== undefined) return;
    subschema.path = path;
    if (subschema.target) referred.push([subschema.target, path]);
    for (const child of subschema.children) assign(child, pathBelow(path, child));
  }
  for (const [subschema, path] of referred) assign(subschema, path);
}

function pathBelow(path: string, { keyword = "", key = "0" }: Subschema): string | undefined {
  if (SAME_VALUE.has(keyword)) return path;
  const isMember = keyword === "properties" || keyword === "items" || keyword === "prefixItems";
  return isMember ? appendPointer(path, key) : undefined;
}
