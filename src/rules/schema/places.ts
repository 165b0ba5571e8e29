// The schema as its author wrote it: each subschema once, with the field that it describes.
import { appendPointer, splitPointer } from "../../json/pointer.js";
import { isTooDeep } from "../../json/value.js";
import type { Tool } from "../../run/types.js";
import { resolveRef } from "../../schema/refs.js";
import type { Shape } from "../../schema/shapes.js";
import type { Schema, SchemaObject } from "../../schema/types.js";
import { walkSchema } from "../../schema/walk.js";
import type { AuditedTool, Hit } from "../rule.js";
import { oncePer } from "./once.js";

export interface Place {
  node: SchemaObject;
  /** The pointer into the schema. */
  at: string;
  parent?: Place;
  /** How the parent holds it: under `keyword`, and there by `key` if that holds several. */
  keyword?: string;
  key?: string;
  children: Place[];
  /** Where its `$ref` leads. */
  target?: Place;
  /** The first field that it describes, as a pointer into the arguments. A condition or map entry has none. */
  path?: string;
}

/** A property that a model has to fill. */
export interface Property extends Pick<Place, "at" | "parent"> {
  key: string;
  path: string;
  shapes: Shape[];
  /** Its own, or else the one that a `$ref` or union branch gives. Empty where there is none. */
  description: string;
}

const SAME_VALUE = new Set(["allOf", "anyOf", "oneOf"]);

/** Text pasted from a page has no-break spaces, and Korean from macOS may be decomposed. */
const plain = (text: string) => text.trim().normalize().replaceAll("\u00a0", " ");

const placesOf = oncePer(({ inputSchema }: Tool) => findPlaces(inputSchema as Schema));

/** Parents first. The schema may be invalid, so a keyword may hold anything. */
export function placesIn({ tool, faults }: AuditedTool): Place[] {
  return faults.length > 0 && isTooDeep(tool.inputSchema) ? [] : placesOf(tool);
}

/** None where the schema has faults. */
export const propertiesIn = oncePer((audited: AuditedTool): Property[] => {
  const { reference } = audited;
  if (reference === undefined) return [];
  const properties: Property[] = [];
  for (const { node, at, parent, keyword, key = "", path } of placesIn(audited)) {
    if (keyword !== "properties" || path === undefined) continue;
    const shapes = reference.shapes.of(node);
    const description = node.description || shapes.find((shape) => shape.description)?.description || "";
    properties.push({ at, parent, key, path, shapes, description: plain(description) });
  }
  return properties;
});

/** The start of a hit on a place, or on one of its keywords. */
export function hitAt({ at, path }: Pick<Place, "at" | "path">, keyword?: string): Hit {
  return { schemaPath: keyword === undefined ? at : appendPointer(at, keyword), path: path || undefined };
}

/** The start of a hit on any pointer into the schema. */
export function hitWithin(audited: AuditedTool, schemaPath: string): Hit {
  let holder = placesIn(audited)[0];
  let path: string | undefined;
  for (; holder; holder = holder.children.find(({ at }) => `${schemaPath}/`.startsWith(`${at}/`))) {
    path = holder.path;
  }
  return { schemaPath, path: path || undefined };
}

export function hasType({ type }: SchemaObject, name: string): boolean {
  return Array.isArray(type) ? type.includes(name) : type === name;
}

export function isRequired({ parent, key }: Pick<Place, "parent" | "key">): boolean {
  const required = parent?.node.required;
  return Array.isArray(required) && required.includes(key as string);
}

function findPlaces(root: Schema): Place[] {
  const places: Place[] = [];
  walkSchema(root, (node, at) => {
    let parent = places.at(-1);
    while (parent && !(at[parent.at.length] === "/" && at.startsWith(parent.at))) parent = parent.parent;
    const { 0: keyword, 1: key } = splitPointer(at.slice(parent?.at.length));
    const place = { node, at, parent, keyword, key, children: [], target: undefined, path: undefined };
    parent?.children.push(place);
    places.push(place);
  });
  const referrers = places.filter(({ node }) => typeof node.$ref === "string");
  if (referrers.length > 0) {
    const byNode = new Map<Schema | undefined, Place>(places.map((place) => [place.node, place]));
    for (const place of referrers)
      place.target = byNode.get(resolveRef(root, place.node.$ref as string, place.node));
  }
  if (places[0]) assignPaths(places[0]);
  return places;
}

/** A subschema takes its path from where it is written, and failing that from the nearest `$ref` to it. */
function assignPaths(root: Place): void {
  const referred: [Place, string][] = [[root, ""]];
  function assign(place: Place, path: string | undefined): void {
    if (path === undefined || place.path !== undefined) return;
    place.path = path;
    if (place.target) referred.push([place.target, path]);
    for (const child of place.children) assign(child, pathBelow(path, child));
  }
  for (const [place, path] of referred) assign(place, path);
}

function pathBelow(path: string, { keyword = "", key = "0" }: Place): string | undefined {
  if (SAME_VALUE.has(keyword)) return path;
  const holdsMember = keyword === "properties" || keyword === "items" || keyword === "prefixItems";
  return holdsMember ? appendPointer(path, key) : undefined;
}
