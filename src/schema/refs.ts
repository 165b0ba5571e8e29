import { attempt } from "../common/attempt.js";
import { oncePer } from "../common/once.js";
import { valueAt } from "../json/pointer.js";
import { isObject, type Json } from "../json/value.js";
import { dialectOf, inEffect } from "./dialect.js";
import type { Schema, SchemaObject } from "./types.js";
import { walkSchema } from "./walk.js";

/** Stands in for the address of a schema that has no `$id`. */
const NOWHERE = "argproof://schema/root";

/** What `$id` and the anchors name in one root, and the address that each of its references starts from. */
interface Names {
  named: Map<string, SchemaObject>;
  bases: Map<SchemaObject, string>;
}

/** The schema that `ref`, as written in the subschema `from`, names inside `root`. Nothing is ever fetched. */
export function resolveRef(root: Schema, ref: string, from: Schema = root): Schema | undefined {
  if (typeof root === "boolean") return undefined;
  const { named, bases } = namesOf(root);
  const [address, fragment] = locate(ref, bases.get(from as SchemaObject) ?? (bases.get(root) as string));
  if (fragment !== "" && !fragment.startsWith("/")) return named.get(`${address}#${fragment}`);
  const target = valueAt(named.get(address) as Json | undefined, fragment);
  return typeof target === "boolean" || isObject(target) ? target : undefined;
}

/** As `walkSchema`, and then each schema that only a `$ref` leads to, such as one under `components`. */
export function walkReachable(root: Schema, visit: (node: SchemaObject, at: string) => void): void {
  const seen = new Set<SchemaObject>();
  const referring: SchemaObject[] = [];
  const visitOnce = (node: SchemaObject, at: string) => {
    if (seen.has(node)) return;
    seen.add(node);
    if (typeof node.$ref === "string") referring.push(node);
    visit(node, at);
  };
  const dialect = dialectOf(root);
  walkSchema(root, visitOnce, "", dialect);
  for (const node of referring) {
    const target = resolveRef(root, node.$ref as string, node);
    if (isObject(target) && !seen.has(target))
      walkSchema(target, visitOnce, locate(node.$ref as string, NOWHERE)[1], dialect);
  }
}

const namesOf = oncePer((root: SchemaObject): Names => {
  const names: Names = { named: new Map([[NOWHERE, root]]), bases: new Map() };
  const dialect = dialectOf(root) ?? 2020;
  const scopes = [{ at: "", base: NOWHERE }];
  walkSchema(root, (node, at) => {
    while (scopes.length > 1 && !at.startsWith(scopes.at(-1)?.at as string)) scopes.pop();
    let base = scopes.at(-1)?.base as string;
    names.bases.set(node, base);
    if ((node.$id ?? node.id ?? node.$anchor ?? node.$dynamicAnchor) === undefined) return;
    const { $id, $anchor, $dynamicAnchor } = inEffect(node, dialect);
    const anchors = [$anchor, $dynamicAnchor];
    if (typeof $id === "string") {
      const [address, fragment] = locate($id, base);
      if (!names.named.has(address)) names.named.set(address, node);
      anchors.push(fragment);
      base = address;
      scopes.push({ at: `${at}/`, base });
    }
    for (const anchor of anchors)
      if (anchor && typeof anchor === "string") names.named.set(`${base}#${anchor}`, node);
    names.bases.set(node, base);
  });
  return names;
});

/** The absolute address and the decoded fragment of a reference. */
function locate(ref: string, base: string): [address: string, fragment: string] {
  const hash = ref.includes("#") ? ref.indexOf("#") : ref.length;
  const [path, fragment] = [ref.slice(0, hash), ref.slice(hash + 1)];
  const address = path === "" ? base : URL.canParse(path, base) ? new URL(path, base).href : path;
  return [address, attempt(() => decodeURIComponent(fragment)) ?? fragment];
}
