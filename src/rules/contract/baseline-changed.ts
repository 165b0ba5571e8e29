import { type RecordedTool, type RecordedTrace, traceKey } from "../../contract/baseline.js";
import { differences } from "../../json/changes.js";
import { valueAt } from "../../json/pointer.js";
import { type Json, sameValue } from "../../json/value.js";
import { type LayerMove, moveText } from "../../layers/moves.js";
import { SERVER_LAYER, type Trace } from "../../run/types.js";
import { behaviourDifference, correctorsOf, DYNAMIC, maskWhere } from "../../trace/behaviour.js";
import { outgoingChanges } from "../../trace/outgoing.js";
import type { HitOf } from "../rule.js";
import { textOf } from "./case-hits.js";

export const baselineChanged = { id: "baseline-changed", severity: "error" } as const;

interface Pair {
  before?: RecordedTrace;
  after: RecordedTrace;
}

/** Each of today's traces with its recording. A sample that now makes other arguments is another sample. */
export function pairedTraces(old: RecordedTool | undefined, now: RecordedTool): Pair[] {
  const recorded = new Map(old?.traces.map((trace) => [traceKey(trace), trace]));
  return now.traces.map((after) => {
    const before = recorded.get(traceKey(after));
    if (before === undefined || !sameValue(before.made, after.made)) return { after };
    if (before.received === undefined || after.received === undefined) return { before, after };
    // One run may fail to show that a value varies, so what either one found dynamic is masked in both.
    const isDynamic = (path: string) =>
      [before, after].some(({ received }) => valueAt(received, path) === DYNAMIC);
    return {
      before: { ...before, received: maskWhere(before.received, isDynamic) },
      after: { ...after, received: maskWhere(after.received, isDynamic) },
    };
  });
}

interface Context {
  schemaChanged: boolean;
  moves: LayerMove[];
  traceOf(recorded: RecordedTrace): Trace | undefined;
}

export function* changesIn(
  pairs: Pair[],
  { schemaChanged, moves, traceOf }: Context,
): Iterable<HitOf<"baseline-changed">> {
  const schema = schemaChanged ? "changed" : "same";
  const changed = pairs.flatMap(({ before, after }) => {
    const found = before ? whatChanged(before, after) : [];
    return found.length > 0 ? [{ after, found }] : [];
  });
  const changedDirectly = new Set(changed.flatMap(({ after }) => (after.via ? [] : after.sample)));
  for (const { after, found } of changed) {
    // A change in the server shows through every layer, and is reported once.
    if (after.via && changedDirectly.has(after.sample)) continue;
    const trace = traceOf(after);
    const onTheWay = moves.filter(({ layer }) => layer === SERVER_LAYER || layer === after.via);
    const context = { sample: after.sample, schema, moved: onTheWay.map(moveText).join("; ") };
    for (const { aspect, path = aspect === "actions" ? undefined : trace?.path, ...facts } of found) {
      yield { trace, path, layer: after.via, variant: aspect, facts: { ...context, ...facts } };
    }
  }
}

type Difference = { aspect: string; path?: string; before: string; after: string };

function whatChanged(before: RecordedTrace, after: RecordedTrace): Difference[] {
  const aspect = behaviourDifference(before, after);
  if (aspect === undefined) return outgoingChanges(before, after);
  if (aspect === "verdict") return [{ aspect, before: before.outcome, after: after.outcome }];
  if (aspect === "corrector")
    return [{ aspect, before: correctorsOf(before).join(", "), after: correctorsOf(after).join(", ") }];
  return differences(before.received as Json, after.received as Json).map((difference) => ({
    aspect,
    path: difference.path,
    before: textOf(difference.before),
    after: textOf(difference.after),
  }));
}
