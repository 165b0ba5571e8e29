import type { HitOf, Rule } from "../rule.js";
import { PROFILES } from "./profiles.js";
import { breaches } from "./providers/checks.js";

export const providerUnsupported: Rule<"provider-unsupported"> = {
  id: "provider-unsupported",
  severity: "error",
  *check(subject) {
    for (const profile of subject.profiles) {
      for (const restriction of PROFILES[profile] ?? []) {
        const { kind, evidence, source, date } = restriction;
        for (const hit of breaches(restriction, subject)) {
          yield {
            path: hit.path,
            schemaPath: hit.schemaPath,
            severity: hit.severity ?? (evidence === "reported" ? "warning" : undefined),
            apart: `${kind} ${hit.facts?.found}`,
            layer: profile,
            variant: kind,
            facts: { evidence, source, date, ...hit.facts },
          } satisfies HitOf<"provider-unsupported">;
        }
      }
    }
  },
};
