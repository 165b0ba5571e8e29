import type { Rule } from "../rule.js";
import { hitWithin } from "./subschemas.js";

export const schemaInvalid: Rule<"schema-invalid"> = {
  id: "schema-invalid",
  severity: "error",
  *check(subject) {
    for (const { kind, at, detail } of subject.faults) {
      if (kind !== "invalid") continue;
      yield { ...hitWithin(subject, at), facts: { detail } };
    }
  },
};
