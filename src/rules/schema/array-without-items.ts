import type { SchemaObject } from "../../schema/types.js";
import type { Rule } from "../rule.js";
import { hasType, hitAt, subschemasOf } from "./subschemas.js";

export const arrayWithoutItems: Rule<"array-without-items"> = {
  id: "array-without-items",
  severity: "warning",
  *check(subject) {
    const shapes = subject.reference?.shapes;
    if (shapes === undefined) return;
    for (const subschema of subschemasOf(subject)) {
      const { node, parent, path } = subschema;
      if (path === undefined || !hasType(node, "array")) continue;
      // A branch may lean on the schema around it for its items.
      const whole = parent?.path === path ? parent.node : node;
      const arrays = shapes.of(whole).filter((shape) => hasType(shape, "array"));
      if (!describesItems(node) && !arrays.every(describesItems)) yield hitAt(subschema);
    }
  },
};

function describesItems(node: SchemaObject): boolean {
  const told = node.items ?? node.prefixItems ?? node.unevaluatedItems ?? node.enum ?? node.const;
  return told !== undefined || node.maxItems === 0;
}
