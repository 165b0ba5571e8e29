import { groupBy } from "../../common/group.js";
import { isWithin, parentPointer, valueAt } from "../../json/pointer.js";
import { sentValue } from "../../run/values.js";
import { membersOf, type Shape, typesOf } from "../../schema/shapes.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { Rule } from "../rule.js";
import { type FollowedField, followedFields } from "./followed.js";

const SAYS_UNUSED =
  /\b(deprecated|ignored|unused|not used|no longer|has no effect|backwards? compat|reserved for)|사용(하지|되지) 않/i;
const REASONING_NAME = /(^|-)(reasoning|rationale|thoughts?|thinking|explanation|justification|intent|why)$/;
const ASKS_FOR_REASONS = /\b(why|your reason\w*)\b.*\b(you|this tool|this call|calling)\b|\bexplain why\b/i;

export const fieldIgnored: Rule<"field-ignored"> = {
  id: "field-ignored",
  severity: "warning",
  *check(subject) {
    const { tool, traces } = subject;
    const ignored = followedFields(subject).filter(({ use }) => use === "ignored");
    if (ignored.length === 0) return;
    const paths = new Set(ignored.map(({ path }) => path));
    const isRetired = /^\W*deprecated\b/i.test(tool.description ?? "");
    const writes = traces.some(({ effects = [] }) => effects.some((effect) => isWrite(effect, tool)));
    const usable = traces.filter(
      ({ valid, reply, scenario }) => valid && reply && scenario !== "missing" && scenario !== "empty",
    );
    const examples = groupBy(usable, ({ path }) => path);
    for (const field of ignored) {
      const { path, shapes } = field;
      if (paths.has(parentPointer(path))) continue;
      const trace =
        examples.get(path)?.[0] ??
        usable.find((each) => isWithin(each.path ?? "", path)) ??
        usable.find(({ sent }) => valueAt(sentValue(sent), path) !== undefined);
      const isFlag = shapes.some((shape) => typesOf(shape)?.includes("boolean"));
      if (isRetired || isMeantToBeUnused(field)) yield { path, trace, severity: "note", variant: "said" };
      else yield isFlag && writes ? { path, trace, severity: "error", variant: "flag" } : { path, trace };
    }
  },
};

function isMeantToBeUnused({ name, prose, shapes }: FollowedField): boolean {
  // A field with one possible value, such as `confirm: true`, has done its work once it is validated.
  const isFixed = shapes.every(hasOneValue);
  const isDeprecated = shapes.some((shape) => shape.deprecated === true) || SAYS_UNUSED.test(prose);
  return isFixed || isDeprecated || REASONING_NAME.test(name) || ASKS_FOR_REASONS.test(prose);
}

function hasOneValue(shape: Shape): boolean {
  const isEmptyRecord = shape.properties !== undefined && Object.keys(shape.properties).length === 0;
  return membersOf(shape)?.length === 1 || (isEmptyRecord && !shape.additionalProperties);
}
