import { stringifyExact } from "../../json/text.js";
import { sameValue } from "../../json/value.js";
import { defaultOf } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { hitAt, propertiesIn } from "./places.js";
import { statedDefaults } from "./stated-default.js";

export const defaultOnlyInProse: Rule = {
  id: "default-only-in-prose",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      if (defaultOf(property.shapes) !== undefined) continue;
      const values = statedDefaults(property).flatMap(({ value }) => (value == null ? [] : [value]));
      const [value] = values;
      // Several values mean that the default depends on something, which `default` can't say.
      if (value !== undefined && values.every((other) => sameValue(other, value))) {
        yield { ...hitAt(property), facts: { stated: stringifyExact(value) } };
      }
    }
  },
};
