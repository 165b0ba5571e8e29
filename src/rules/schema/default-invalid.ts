import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { hitAt, subschemasOf } from "./subschemas.js";

export const defaultInvalid: Rule<"default-invalid"> = {
  id: "default-invalid",
  severity: "error",
  *check(subject) {
    const { reference } = subject;
    if (reference === undefined) return;
    for (const subschema of subschemasOf(subject)) {
      const value = subschema.node.default;
      if (value === undefined) continue;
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
