// A renamed key shows as one key dropped and another added. The rules judge its value as if it had kept its name.
import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import { haveSameLetters } from "../../json/nearest.js";
import { lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { changesBy } from "../../trace/changes.js";
import { withValueAt } from "../../trace/effects/siblings.js";
import { passedOn } from "../layers/verdicts.js";
import type { Subject } from "../rule.js";
import { valueBefore } from "./seen.js";

export interface Rename {
  trace: Trace;
  /** The drop of the old key. */
  change: Change;
  to: string;
  isDeclared: boolean;
}

/** A key inside a renamed one shows only once the outer one has its name back. */
const MAX_LEVELS = 8;

/** The renames, and the subject with those undone. */
export const undoRenames = oncePer((subject: Subject): { subject: Subject; renames: Rename[] } => {
  const { reference } = subject;
  const renames: Rename[] = [];
  const outputs = new Map<string, Json>();
  let { traces } = subject;
  for (let level = 0; reference && level < MAX_LEVELS; level++) {
    const found = traces.flatMap((trace) => renamesIn(trace, reference));
    if (found.length === 0) break;
    const distinct = groupBy(found, ({ change, to }) => `${change.layer} ${change.path} ${to}`);
    const firsts = [...distinct.values()].map(([first]) => first);
    renames.push(...firsts);
    traces = traces.map((trace, index) =>
      firsts.reduce((undone, rename) => undo(undone, rename, reference, outputs, index), trace),
    );
  }
  return { subject: renames.length > 0 ? { ...subject, traces } : subject, renames };
});

function renamesIn(trace: Trace, reference: Reference): Rename[] {
  const isDeclared = (change: Change) =>
    fieldAt(reference.shapes, change.path, valueBefore(trace, change)).named;
  return trace.changes.flatMap(({ kind, layer, path: to, after }) => {
    if (kind !== "added") return [];
    const dropped = trace.changes.filter(
      (change) =>
        change.kind === "dropped" &&
        change.layer === layer &&
        parentPointer(change.path) === parentPointer(to),
    );
    const restyled = dropped.filter(({ path }) => haveSameLetters(lastKey(path), lastKey(to)));
    const candidates =
      restyled.length > 0
        ? restyled
        : dropped.filter((change) => change.before === after && isDeclared(change));
    const [change] = candidates;
    return change && candidates.length === 1 ? { trace, change, to, isDeclared: isDeclared(change) } : [];
  });
}

/** `outputs` keeps what each layer gave for each trace, with the earlier renames undone. */
function undo(
  trace: Trace,
  { change, to }: Rename,
  reference: Reference,
  outputs: Map<string, Json>,
  index: number,
): Trace {
  const { layer, path } = change;
  const isServer = layer === SERVER_LAYER;
  if (isServer ? trace.received === undefined : trace.via !== layer) return trace;
  const before = valueBefore(trace, change);
  const after =
    outputs.get(`${layer} ${index}`) ??
    (isServer ? receivedValue(trace.received as string) : passedOn(trace));
  const moved = valueAt(after, to);
  if (moved === undefined || valueAt(after, path) !== undefined) return trace;
  // A host passes on a key that was sent under the new name already.
  if (!isServer && valueAt(before, path) === undefined && sameValue(valueAt(before, to), moved)) return trace;
  const restored = withValueAt(withValueAt(after, to, undefined), path, moved);
  outputs.set(`${layer} ${index}`, restored);
  const kept = trace.changes.filter((each) => each.layer !== layer || each.inferred);
  const changes = [...kept, ...changesBy(layer, before, restored, reference)];
  return { ...trace, changes, received: isServer ? stringifyExact(restored) : trace.received };
}
