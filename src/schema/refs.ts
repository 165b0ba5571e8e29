import { valueAt } from "../json/pointer.js";
import { isObject, type Json } from "../json/value.js";
import type { Schema } from "./types.js";
import { walkSchema } from "./walk.js";

/** The schema that `ref` names inside `root`. Nothing is ever fetched. */
export function resolveRef(root: Schema, ref: string): Schema | undefined {
  const [, resourceId = "", fragment = ""] = /^([^#]*)#?(.*)$/s.exec(ref) ?? [];
  const resource =
    resourceId === "" ? root : findSchema(root, (id) => id === resourceId || id.endsWith(`/${resourceId}`));
  if (resource === undefined) return undefined;
  if (fragment !== "" && !fragment.startsWith("/"))
    return findSchema(resource, (id) => id === `#${fragment}`);
  const target = valueAt(resource as Json, decodeFragment(fragment));
  return typeof target === "boolean" || isObject(target) ? target : undefined;
}

function findSchema(root: Schema, isNamed: (id: string) => boolean): Schema | undefined {
  let found: Schema | undefined;
  walkSchema(root, (node) => {
    const names = [
      node.$id,
      node.$anchor && `#${node.$anchor}`,
      node.$dynamicAnchor && `#${node.$dynamicAnchor}`,
    ];
    if (names.some((name) => typeof name === "string" && isNamed(name))) found ??= node;
  });
  return found;
}

function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
