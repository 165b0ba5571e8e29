import type { Rule } from "../rule.js";
import { corrections, hitOf } from "./corrections.js";

export const valueConverted: Rule = {
  id: "value-converted",
  severity: "warning",
  check: (subject) =>
    (["converted", "taken-as-omitted", "normalised", "renamed"] as const).flatMap((meaning) =>
      corrections(subject, meaning).map((each) =>
        hitOf(each, { variant: meaning === "converted" ? undefined : meaning }),
      ),
    ),
};
