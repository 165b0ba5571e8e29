import { sentValue } from "../../run/values.js";
import type { Rule } from "../rule.js";
import { issueHits } from "./accepted.js";
import { isSentValid } from "./seen.js";

export const invalidSucceeded: Rule = {
  id: "invalid-succeeded",
  severity: "warning",
  *check({ traces, reference, corrected }) {
    if (reference === undefined) return;
    for (const trace of traces) {
      if (trace.evidence !== "response" || trace.reply !== "success" || isSentValid(trace, reference))
        continue;
      const sent = sentValue(trace.sent);
      if (!reference.isValid(corrected(sent))) yield* issueHits(trace, sent, reference.issues(sent));
    }
  },
};
