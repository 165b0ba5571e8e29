import type { Rule } from "../rule.js";
import { hiddenDefaultsInUse } from "../uses/defaults.js";
import { corrections, hitOf } from "./corrections.js";

export const defaultHidden: Rule<"default-hidden"> = {
  id: "default-hidden",
  severity: "warning",
  check: (subject) => [
    ...corrections(subject, "unadvertised-fill").map((each) => hitOf(each)),
    ...hiddenDefaultsInUse(subject),
  ],
};
