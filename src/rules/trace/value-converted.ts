import { undoesOwnNull } from "../layers/own-null.js";
import type { Rule } from "../rule.js";
import { corrections, hitOf } from "./corrections.js";

export const valueConverted: Rule<"value-converted"> = {
  id: "value-converted",
  severity: "warning",
  check: (subject) =>
    (["converted", "taken-as-omitted", "normalised", "renamed"] as const).flatMap((meaning) =>
      corrections(subject, meaning)
        .filter(({ trace, change }) => !undoesOwnNull(trace, change, subject.layers))
        .map((each) => hitOf(each, { variant: meaning === "converted" ? undefined : meaning })),
    ),
};
