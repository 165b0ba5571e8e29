import type { Rule } from "../rule.js";
import { hitWithin } from "./places.js";

export const defaultDynamic: Rule = {
  id: "default-dynamic",
  severity: "note",
  check: (subject) => (subject.tool.dynamicDefaults ?? []).map((at) => hitWithin(subject, at)),
};
