import { stringifyExact } from "../../json/text.js";
import { sameValue } from "../../json/value.js";
import { defaultOf } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { statedDefaults } from "./stated-default.js";
import { hitAt, propertiesIn } from "./subschemas.js";

export const defaultOnlyInProse: Rule<"default-only-in-prose"> = {
  id: "default-only-in-prose",
  severity: "note",
  *check(subject) {
    for (const property of propertiesIn(subject)) {
      if (defaultOf(property.shapes) !== undefined) continue;
      const claims = statedDefaults(property).filter(({ value }) => value != null);
      const value = claims[0]?.value;
      // Several values mean that the default depends on something, which `default` can't say.
      if (value !== undefined && claims.every((other) => sameValue(other.value, value))) {
        yield { ...hitAt(property), facts: { stated: stringifyExact(value) } };
      }
    }
  },
};
