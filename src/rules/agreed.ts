import { valueAt } from "../json/pointer.js";
import { tryParseExact } from "../json/text.js";
import { type Json, mapValues, sameValue } from "../json/value.js";
import { Corrector } from "../policy/correct.js";
import type { Policy } from "../policy/types.js";
import type { Change } from "../run/types.js";
import type { Reference } from "../schema/reference.js";

/** Says whether a change, made to the arguments `before`, is one that `policy` asks for. */
export function agreedBy(
  policy: Policy,
  reference: Reference,
  dynamicDefaults: string[] = [],
): (before: Json, change: Change) => boolean {
  // Where the policy puts in a default that is computed for each call, any value may stand.
  const snapshots = dynamicDefaults.map((pointer) => valueAt(reference.schema as Json, pointer));
  const isSnapshot = (value: Json | undefined) => snapshots.some((snapshot) => sameValue(snapshot, value));
  // One layer may drop a null or read quoted text, and leave the filling of defaults to the next.
  const fields = mapValues(policy.fields ?? {}, (rules) => ({ ...rules, onMissing: undefined }));
  const stages = [policy, { ...policy, onMissing: undefined, fields }].map((each) => {
    const corrector = new Corrector(each, reference.shapes);
    let last: { before: Json; after: Json } | undefined;
    return (before: Json) => {
      if (last?.before !== before) last = { before, after: corrector.correct(before).value };
      return last.after;
    };
  });
  return (before, change) => {
    const after = change.after === undefined ? undefined : tryParseExact(change.after);
    const sent = valueAt(before, change.path);
    return stages.some((correct) => {
      const wanted = valueAt(correct(before), change.path);
      if (sameValue(wanted, sent)) return false;
      return sameValue(wanted, after) || (after !== undefined && isSnapshot(wanted));
    });
  };
}
