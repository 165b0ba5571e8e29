import type { Trace } from "../../run/types.js";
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
      if (trace.reply !== "success" || !showsOnlyReply(trace) || isSentValid(trace, reference)) continue;
      const sent = sentValue(trace.sent);
      if (!reference.isValid(corrected(sent))) yield* issueHits(trace, sent, reference.issues(sent));
    }
  },
};

/** An action that tells nothing of the bad value adds nothing to the reply. */
function showsOnlyReply({ evidence, carried, changes }: Trace): boolean {
  return evidence === "response" || (evidence === "effect" && carried === undefined && changes.length === 0);
}
