import { isNumeric } from "../../json/value.js";
import type { Rule } from "../rule.js";
import { hasType, hitAt, subschemasOf } from "./subschemas.js";

const BOUNDS = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];

export const boundTooLarge: Rule<"bound-too-large"> = {
  id: "bound-too-large",
  severity: "warning",
  *check(subject) {
    for (const subschema of subschemasOf(subject)) {
      const { node } = subschema;
      if (!hasType(node, "integer")) continue;
      // 2^53 itself survives a double, and is the usual exclusive bound.
      const keyword = BOUNDS.find((each) => isNumeric(node[each]) && Math.abs(Number(node[each])) > 2 ** 53);
      if (keyword) yield { ...hitAt(subschema, keyword), facts: { keyword, value: String(node[keyword]) } };
    }
  },
};
