import type { Rule } from "../rule.js";
import { changedValuesInUse } from "../uses/changed-values.js";
import { corrections, hitOf } from "./corrections.js";

export const validChanged: Rule<"valid-changed"> = {
  id: "valid-changed",
  severity: "warning",
  check: (subject) => [
    ...corrections(subject, "valid-changed", "rounded").map((each) =>
      hitOf(each, each.meaning === "rounded" ? { severity: "note", variant: "rounded" } : undefined),
    ),
    ...changedValuesInUse(subject),
  ],
};
