import { isClosed } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { corrections, hitOf } from "./corrections.js";

export const keyDropped: Rule<"key-dropped"> = {
  id: "key-dropped",
  severity: "warning",
  *check(subject) {
    const roots = subject.reference?.shapes.of(subject.reference.schema) ?? [];
    const takesNothing = roots.every(({ properties = {} }) => Object.keys(properties).length === 0);
    for (const dropped of corrections(subject, "unknown-key-dropped")) {
      const { parents } = dropped.field;
      // After an action that the sandbox refused, a later check might still have caught the key.
      const isCutShort = dropped.change.inferred && dropped.trace.reply !== "success";
      if (parents.length > 0 && parents.every(isClosed) && !isCutShort)
        yield hitOf(dropped, { severity: "error", variant: "closed" });
      else if (!takesNothing) yield hitOf(dropped);
    }
  },
};
