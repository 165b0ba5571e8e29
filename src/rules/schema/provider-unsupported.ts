import type { Rule } from "../rule.js";
import { PROFILES } from "./profiles.js";
import { breaches } from "./providers/checks.js";

export const providerUnsupported: Rule = {
  id: "provider-unsupported",
  severity: "error",
  *check(subject) {
    for (const profile of subject.profiles) {
      for (const restriction of PROFILES[profile] ?? []) {
        const { kind, evidence, source, date } = restriction;
        for (const hit of breaches(restriction, subject)) {
          yield {
            severity: evidence === "reported" ? "warning" : undefined,
            ...hit,
            layer: profile,
            variant: kind,
            facts: { ...hit.facts, evidence, source, date },
          };
        }
      }
    }
  },
};
