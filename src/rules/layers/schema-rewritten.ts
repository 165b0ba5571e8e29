import { getOwn } from "../../json/value.js";
import type { HitOf, Rule } from "../rule.js";
import { SCHEMA_CHANGES, type SchemaChange, schemaChanges, shownShapes } from "./schema-changes.js";

export const schemaRewritten: Rule<"schema-rewritten"> = {
  id: "schema-rewritten",
  severity: "warning",
  *check({ tool, reference, layers }) {
    for (const { id: layer, shownSchemas } of layers) {
      const shown = getOwn(shownSchemas, tool.name);
      if (shown === undefined || reference === undefined) continue;
      const shapes = shownShapes(shown);
      if (shapes === undefined) yield { layer, variant: "broken" };
      else yield* mostSerious(schemaChanges(reference.shapes, shapes), layer);
    }
  },
};

/** A host rewrites every field in the same way, so one hit stands for the whole tool. */
function mostSerious(changes: SchemaChange[], layer: string): HitOf<"schema-rewritten">[] {
  const [first] = changes.sort((a, b) => SCHEMA_CHANGES.indexOf(a.kind) - SCHEMA_CHANGES.indexOf(b.kind));
  if (first === undefined) return [];
  const { kind, path, keyword = "", before = "", after = "" } = first;
  const facts = { keyword, before, after, others: String(changes.length - 1) };
  return [{ layer, path, variant: kind, severity: kind === "closed" ? "note" : undefined, facts }];
}
