import type { Rule } from "../rule.js";
import { corrections, hitOf } from "./corrections.js";

export const invalidReplaced: Rule<"invalid-replaced"> = {
  id: "invalid-replaced",
  severity: "error",
  check: (subject) => corrections(subject, "invalid-replaced").map((each) => hitOf(each)),
};
