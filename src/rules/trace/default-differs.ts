import { stringifyExact } from "../../json/text.js";
import { defaultOf } from "../../schema/fields.js";
import type { Rule } from "../rule.js";
import { otherDefaultsInUse } from "../uses/defaults.js";
import { corrections, hitOf } from "./corrections.js";

export const defaultDiffers: Rule<"default-differs"> = {
  id: "default-differs",
  severity: "error",
  *check(subject) {
    const fills = corrections(subject, "other-default");
    if (fills.length === 0) return yield* otherDefaultsInUse(subject);
    // Where sending the default gives the same value, the default was filled and then transformed.
    const transforms = new Set(
      subject.traces.flatMap(({ changes }) =>
        changes.map(({ path, before, after }) => `${path} ${before} ${after}`),
      ),
    );
    for (const fill of fills) {
      const advertised = stringifyExact(defaultOf(fill.field.shapes) ?? null);
      if (transforms.has(`${fill.change.path} ${advertised} ${fill.change.after}`)) continue;
      const hit = hitOf(fill);
      yield { ...hit, facts: { ...hit.facts, default: advertised } };
    }
    yield* otherDefaultsInUse(subject);
  },
};
