// A second listing shows the defaults that are made anew each time, and tools that have come or changed.
import { valueAt } from "../json/pointer.js";
import { isObject, isTooDeep, type Json, sameValue } from "../json/value.js";
import type { Targets } from "../mcp/targets.js";
import type { Caveat } from "../run/caveats.js";
import { mapSchema, walkSchema } from "../schema/walk.js";
import type { Relisting } from "../server/observation.js";
import { notice } from "../wording/notice.js";

export interface ListingChanges {
  caveats: Caveat[];
  /** By tool: pointers into its schema. */
  dynamicDefaults: Map<string, string[]>;
}

export function listingChanges(relistings: Relisting[], targets: Targets): ListingChanges {
  const caveats: Caveat[] = [];
  const dynamicDefaults = new Map<string, string[]>();
  for (const { before, after } of relistings) {
    const again = new Map(after.toReversed().map(({ name, inputSchema }) => [name, inputSchema]));
    for (const [tool, { listed, reference }] of targets) {
      if (reference === undefined || sameValue(listed.inputSchema, again.get(tool))) continue;
      const changed = changedDefaults(listed.inputSchema, again.get(tool));
      if (changed) dynamicDefaults.set(tool, [...(dynamicDefaults.get(tool) ?? []), ...changed]);
      else caveats.push({ tool, notice: notice("tool-changed"), inconclusive: true });
    }
    for (const { name } of before) again.delete(name);
    if (again.size > 0)
      caveats.push({ notice: notice("tools-added", { tools: [...again.keys()].reverse().join(", ") }) });
  }
  return { caveats, dynamicDefaults };
}

/** Undefined where more than defaults has changed. */
function changedDefaults(first: Json, again: Json | undefined): string[] | undefined {
  if (again === undefined || isTooDeep(again) || !sameValue(withoutDefaults(first), withoutDefaults(again)))
    return undefined;
  const pointers: string[] = [];
  walkSchema(first, (node, at) => {
    if (!sameValue(node.default, valueAt(again, `${at}/default`))) pointers.push(`${at}/default`);
  });
  return pointers;
}

function withoutDefaults(schema: Json): Json {
  return isObject(schema) ? (mapSchema(schema, ({ default: _, ...rest }) => rest) as Json) : schema;
}
