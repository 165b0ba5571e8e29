import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { hitAt, placesIn } from "./places.js";

export const defaultInvalid: Rule = {
  id: "default-invalid",
  severity: "error",
  *check(subject) {
    const { reference } = subject;
    if (reference === undefined) return;
    for (const place of placesIn(subject)) {
      const value = place.node.default;
      if (value === undefined) continue;
      const issue = reference.issuesUnder(place.node, value).find(
        // A member that the default leaves out may have a default of its own.
        ({ keyword, path }) =>
          keyword !== "required" ||
          place.path === undefined ||
          defaultOf(fieldAt(reference.shapes, place.path + path, undefined).shapes) === undefined,
      );
      if (issue === undefined) continue;
      yield {
        ...hitAt(place, "default"),
        variant: value === null ? "null" : undefined,
        facts: { value: JSON.stringify(value), detail: `${issue.path.slice(1)} ${issue.message}`.trim() },
      };
    }
  },
};
