import { membersOf } from "../../schema/shapes.js";
import type { Rule } from "../rule.js";
import { hitAt, propertiesIn } from "./subschemas.js";

/** How a docstring or Markdown names a parameter: "`limit`", or "limit:" and "- limit (int)" opening a line. */
const NAMED_IN_PROSE = /`([\w.-]+)`|^[ \t*-]*(?::param )?([\w.-]+)\** ?[:(]/gm;

export const descriptionMissing: Rule<"description-missing"> = {
  id: "description-missing",
  severity: "note",
  *check(subject) {
    const properties = propertiesIn(subject);
    if (properties.every(({ description }) => description)) return;
    // Branches of a union repeat a field, which needs describing, and reporting, once.
    const done = new Set(properties.filter(({ description }) => description).map(({ path }) => path));
    const mentions = subject.tool.description?.matchAll(NAMED_IN_PROSE) ?? [];
    const named = new Set(Array.from(mentions, ([, inCode, inList]) => inCode ?? inList));
    for (const property of properties) {
      const leavesNoChoice = property.shapes.every((shape) => membersOf(shape)?.length === 1);
      if (done.has(property.path) || named.has(property.key) || leavesNoChoice) continue;
      done.add(property.path);
      yield hitAt(property);
    }
  },
};
