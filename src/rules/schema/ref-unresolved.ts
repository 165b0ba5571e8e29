import type { Rule } from "../rule.js";
import { hitWithin } from "./subschemas.js";

export const refUnresolved: Rule<"ref-unresolved"> = {
  id: "ref-unresolved",
  severity: "error",
  *check(subject) {
    for (const { kind, at, detail } of subject.faults) {
      if (kind !== "unresolved") continue;
      const variant = detail.startsWith("#") ? "local" : "external";
      yield { ...hitWithin(subject, at), variant, facts: { ref: detail } };
    }
  },
};
