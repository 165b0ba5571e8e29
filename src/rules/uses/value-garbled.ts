import { parentPointer } from "../../json/pointer.js";
import type { Rule } from "../rule.js";
import { followedFields, sentAndOut } from "./followed.js";

export const valueGarbled: Rule<"value-garbled"> = {
  id: "value-garbled",
  severity: "error",
  *check(subject) {
    const found = new Set<string>();
    for (const { path, calls, description } of followedFields(subject)) {
      for (const call of calls) {
        const { garbled } = call.use;
        if (garbled === undefined) continue;
        // A default such as the signed-in user may have come from a made-up answer, or from an unset variable.
        const isLeftOut = call.sent === undefined;
        if (
          isLeftOut &&
          (found.has(parentPointer(path)) || /\b(default|if (omitted|not))/i.test(description))
        )
          continue;
        found.add(path);
        const { before } = sentAndOut(call);
        const variant = variantOf(call.sent, garbled);
        yield { path, trace: call.trace, variant, facts: { before, after: garbled } };
      }
    }
  },
};

function variantOf(sent: unknown, garbled: string): string {
  if (typeof sent === "string") return "encoding";
  if (typeof sent === "number") return "exponent";
  return garbled === "[object Object]" ? "object" : "absent";
}
