import { groupBy } from "../../common/group.js";
import { nearestName } from "../../json/nearest.js";
import { appendPointer, lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { sameValue } from "../../json/value.js";
import { DIRECT, type Tool, type Trace } from "../../run/types.js";
import { sentValue } from "../../run/values.js";
import { withValueAt } from "../../trace/effects/siblings.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { Rule } from "../rule.js";
import { type ClassifiedChange, corrections, hitOf } from "./corrections.js";
import { valueBefore } from "./seen.js";

export const keyDropped: Rule<"key-dropped"> = {
  id: "key-dropped",
  severity: "warning",
  *check(subject) {
    const { tool, reference, traces } = subject;
    const roots = reference?.shapes.of(reference.schema) ?? [];
    if (roots.every(({ properties = {} }) => Object.keys(properties).length === 0)) return;
    const harmless = groupBy(
      traces.filter((trace) => trace.valid && trace.via === DIRECT && ranWithoutWriting(trace, tool)),
      (trace) => trace.path ?? "",
    );
    for (const dropped of corrections(subject, "unknown-key-dropped")) {
      const isHarmful = writes(dropped.trace, tool) && wasMeantToBeHarmless(dropped, harmless);
      yield hitOf(dropped, isHarmful ? { severity: "error", variant: "writes" } : undefined);
    }
  },
};

const writes = ({ effects = [] }: Trace, tool: Tool) => effects.some((effect) => isWrite(effect, tool));

/** Actions are seen only in the sandbox. */
const ranWithoutWriting = (trace: Trace, tool: Tool) =>
  (trace.mode ?? tool.mode) === "sandbox" && trace.reply === "success" && !writes(trace, tool);

/** Whether the same call with the key spelled rightly is among the `harmless` ones. */
function wasMeantToBeHarmless(
  { trace, change, field }: ClassifiedChange,
  harmless: Map<string, Trace[]>,
): boolean {
  const declared = field.parents.flatMap(({ properties = {} }) => Object.keys(properties));
  const key = nearestName(lastKey(change.path), declared);
  if (key === undefined) return false;
  const path = appendPointer(parentPointer(change.path), key);
  const sent = valueBefore(trace, change);
  const meant = withValueAt(withValueAt(sent, change.path, undefined), path, valueAt(sent, change.path));
  return [path, ""].some((at) => harmless.get(at)?.some((twin) => sameValue(sentValue(twin.sent), meant)));
}
