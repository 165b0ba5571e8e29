import { getOwn, mapValues } from "../json/value.js";
import type { Policy } from "./types.js";

/** A server's policy with one tool's own laid over it, key by key and field by field. */
export function overlayPolicy(shared: Policy, own: Policy = {}): Policy {
  const merged: Policy = { ...shared, ...own };
  if (shared.fields && own.fields) {
    const overlaid = mapValues(own.fields, (rules, path) => ({ ...getOwn(shared.fields, path), ...rules }));
    merged.fields = { ...shared.fields, ...overlaid };
  }
  return merged;
}
