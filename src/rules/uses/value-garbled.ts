import { parentPointer } from "../../json/pointer.js";
import type { Tool } from "../../run/types.js";
import { membersOf } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { explainsAbsence, type FollowedField, followedFields, sentAndOut } from "./followed.js";

export const valueGarbled: Rule<"value-garbled"> = {
  id: "value-garbled",
  severity: "error",
  *check(subject) {
    const found = new Set<string>();
    for (const field of followedFields(subject)) {
      const { path, calls } = field;
      for (const call of calls) {
        const { garbled } = call.use;
        if (garbled === undefined || isRealValue(garbled, field, subject.tool)) continue;
        // A default such as the signed-in user may have come from a made-up answer, or from an unset variable.
        const isLeftOut = call.sent === undefined;
        if (isLeftOut && (found.has(parentPointer(path)) || explainsAbsence(field))) continue;
        found.add(path);
        const { before } = sentAndOut(call);
        const variant = variantOf(call.sent, garbled);
        yield { path, trace: call.trace, variant, facts: { before, after: garbled } };
      }
    }
  },
};

/** Many APIs have a choice called "None", and only Python writes that word by accident. */
function isRealValue(text: string, { shapes }: FollowedField, { stack }: Tool): boolean {
  const isListed = shapes.some((shape) => shape.default === text || membersOf(shape)?.includes(text));
  return isListed || (text === "None" && (stack?.language ?? "python") !== "python");
}

function variantOf(sent: unknown, garbled: string): string {
  if (typeof sent === "string") return "encoding";
  if (typeof sent === "number") return "exponent";
  return garbled === "[object Object]" ? "object" : "absent";
}
