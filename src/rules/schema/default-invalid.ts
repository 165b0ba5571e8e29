import type { Json } from "../../json/value.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import { allowsMember, allowsTypeOf } from "../../schema/shapes.js";
import type { SchemaObject } from "../../schema/types.js";
import type { Rule } from "../rule.js";
import { hitAt, subschemasOf } from "./subschemas.js";

const PLAIN_KEYWORDS = new Set(["type", "enum", "default", "description", "title", "minimum", "maximum"]);

export const defaultInvalid: Rule<"default-invalid"> = {
  id: "default-invalid",
  severity: "error",
  *check(subject) {
    const { reference } = subject;
    if (reference === undefined) return;
    for (const subschema of subschemasOf(subject)) {
      const value = subschema.node.default;
      if (value === undefined || plainlyFits(subschema.node, value)) continue;
      const issue = reference.issuesUnder(subschema.node, value).find(
        // A member that the default leaves out may have a default of its own.
        ({ keyword, path }) =>
          keyword !== "required" ||
          subschema.path === undefined ||
          defaultOf(fieldAt(reference.shapes, subschema.path + path, undefined).shapes) === undefined,
      );
      if (issue === undefined) continue;
      yield {
        ...hitAt(subschema, "default"),
        variant: value === null ? "null" : undefined,
        facts: { value: JSON.stringify(value), detail: `${issue.path.slice(1)} ${issue.message}`.trim() },
      };
    }
  },
};

/** Most defaults pass here, which spares setting up a validator for their tool. */
function plainlyFits(node: SchemaObject, value: Json): boolean {
  const { minimum = -Infinity, maximum = Infinity } = node;
  const isInRange = typeof value !== "number" || (value >= minimum && value <= maximum);
  const isPlain = Object.keys(node).every((keyword) => PLAIN_KEYWORDS.has(keyword));
  return isPlain && isInRange && allowsTypeOf(node, value) && allowsMember(node, value);
}
