import type { Rule } from "../rule.js";
import { parsedStringsInUse } from "../uses/changed-values.js";
import { type ClassifiedChange, corrections, hitOf } from "./corrections.js";

export const meaningChanged: Rule<"meaning-changed"> = {
  id: "meaning-changed",
  severity: "error",
  check: (subject) => [
    ...corrections(subject, "meaning-lost", "string-parsed")
      .toSorted((a, b) => Number(isInversion(b)) - Number(isInversion(a)))
      .map((each) => hitOf(each, { variant: each.meaning === "string-parsed" ? "parsed" : undefined })),
    ...parsedStringsInUse(subject),
  ],
};

/** The clearest example of harm, so it leads its finding. */
const isInversion = ({ change }: ClassifiedChange) => change.before === '"false"' && change.after === "true";
