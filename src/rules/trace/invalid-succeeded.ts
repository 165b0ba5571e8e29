import type { Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import type { Rule } from "../rule.js";
import { issueHits } from "./accepted.js";
import { isSentValid } from "./seen.js";

export const invalidSucceeded: Rule<"invalid-succeeded"> = {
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

/** Writes that tell nothing of the bad value add nothing to the reply. After a refused action, success means little. */
function showsOnlyReply({ evidence, effects = [], carried, changes }: Trace): boolean {
  if (evidence !== "effect") return evidence === "response";
  return carried === undefined && changes.length === 0 && effects.every(({ kind }) => kind === "file");
}
