import { valueAt } from "../../json/pointer.js";
import { clockTime } from "../../json/time.js";
import type { Rule } from "../rule.js";
import { hitWithin } from "./subschemas.js";

export const defaultDynamic: Rule<"default-dynamic"> = {
  id: "default-dynamic",
  severity: "note",
  check: (subject) =>
    (subject.tool.dynamicDefaults ?? []).map((at) => ({
      ...hitWithin(subject, at),
      variant: clockTime(valueAt(subject.tool.inputSchema, at)) === undefined ? undefined : "date",
    })),
};
