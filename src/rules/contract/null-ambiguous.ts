import { groupBy } from "../../common/group.js";
import { lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { DIRECT, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { fieldAt } from "../../schema/fields.js";
import { useAt } from "../../trace/uses/in-use.js";
import type { Rule } from "../rule.js";

/** Most nullable fields mean the same by null as by absence, so only a description can show that this one doesn't. */
const NULL_CLEARS = new RegExp(
  [
    /\b(null|none)\W{1,3}(to|will|=|means?)?\s?(clear|remove|delete|unset|unassign|erase)s?\b/,
    /\b(clear|remove|delete|unset|unassign|erase)\w*[^.;,]{0,30} (with|passing|sending|setting \w+ to) \W?null\b/,
    /(null|none)[^.,]{0,12}(삭제|지우|지웁|지움|제거|해제|비우|비웁)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

export const nullAmbiguous: Rule<"null-ambiguous"> = {
  id: "null-ambiguous",
  severity: "warning",
  *check({ tool, reference, traces }) {
    const entered = traces.filter(
      ({ via, valid, evidence, received }) => via === DIRECT && valid && evidence === "handler" && received,
    );
    const sentAt = ({ sent, path = "" }: Trace) => valueAt(sentValue(sent), path);
    const nulls = entered.filter((trace) => trace.path && sentAt(trace) === null);
    const byPath = groupBy(entered, ({ path }) => path);
    const { description = "" } = tool;
    const named = nulls.filter(({ path = "" }) => description.includes(lastKey(path)));
    for (const withNull of reference ? nulls : []) {
      const { path = "" } = withNull;
      const arrived = ({ received = "" }: Trace) => valueAt(receivedValue(received), path);
      const omitted = byPath.get(path)?.find((each) => sentAt(each) === undefined);
      if (!reference || !omitted || arrived(omitted) !== null || arrived(withNull) !== null) continue;
      const texts = fieldAt(reference.shapes, path, undefined).shapes.map((shape) => shape.description ?? "");
      if (named.length === 0 || named.includes(withNull)) texts.push(description);
      if (!texts.some((text) => NULL_CLEARS.test(text))) continue;
      // A model object remembers which of its fields were set, so there the calls must be seen to act alike.
      const [a, b] = [omitted, withNull].map(
        (each) => useAt(each, path) && (useAt(each, path)?.sameAs ?? each.sample),
      );
      if (a && b ? a === b : parentPointer(path) === "") yield { path, trace: omitted };
    }
  },
};
