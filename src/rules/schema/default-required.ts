import type { Rule } from "../rule.js";
import { hitAt, isRequired, propertiesIn } from "./subschemas.js";

export const defaultRequired: Rule<"default-required"> = {
  id: "default-required",
  severity: "warning",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      const { shapes } = property;
      // The default of one branch of a union is not the field's.
      if (isRequired(property) && shapes.length > 0 && shapes.every((shape) => shape.default !== undefined)) {
        yield { ...hitAt(property), facts: { value: JSON.stringify(shapes[0]?.default) } };
      }
    }
  },
};
