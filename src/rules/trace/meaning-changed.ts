import type { Rule } from "../rule.js";
import { parsedStringsInUse } from "../uses/changed-values.js";
import { type ClassifiedChange, corrections, hitOf } from "./corrections.js";

export const meaningChanged: Rule<"meaning-changed"> = {
  id: "meaning-changed",
  severity: "error",
  check: (subject) => [
    ...corrections(subject, "meaning-lost", "string-parsed")
      .toSorted((a, b) => Number(isInversion(b)) - Number(isInversion(a)))
      .map((each) =>
        hitOf(each, {
          variant: each.meaning === "string-parsed" ? "parsed" : undefined,
          severity: isCountedAsOne(each) ? "warning" : undefined,
        }),
      ),
    ...parsedStringsInUse(subject),
  ],
};

/** pydantic does this to every plain `int`, and a model seldom sends a boolean for a number. */
const isCountedAsOne = ({ change }: ClassifiedChange) => change.before === "true" && change.after === "1";

/** The clearest example of harm, so it leads its finding. */
const isInversion = ({ change }: ClassifiedChange) => change.before === '"false"' && change.after === "true";
