import { lastKey } from "../../json/pointer.js";
import { SERVER_LAYER } from "../../run/types.js";
import type { HitOf, Rule } from "../rule.js";
import { changedValuesInUse } from "../uses/changed-values.js";
import { corrections, hitOf } from "./corrections.js";
import { undoRenames } from "./renames.js";

export const validChanged: Rule<"valid-changed"> = {
  id: "valid-changed",
  severity: "warning",
  *check(subject) {
    for (const each of corrections(subject, "valid-changed")) yield hitOf(each);
    for (const each of corrections(subject, "rounded", "trimmed"))
      yield hitOf(each, { severity: "note", variant: each.meaning });
    for (const { trace, change, to } of undoRenames(subject).renames.filter(({ isDeclared }) => isDeclared)) {
      // A handler is written for its own server's names, and not for a host's.
      const hit = hitOf(
        { trace, change },
        { severity: change.layer === SERVER_LAYER ? "note" : "warning", variant: "renamed" },
      );
      yield { ...hit, facts: { ...hit.facts, to: lastKey(to) } } satisfies HitOf<"valid-changed">;
    }
    yield* changedValuesInUse(subject);
  },
};
