import { differences } from "../../json/changes.js";
import { isWithin } from "../../json/pointer.js";
import { getOwn, isObject, type Json, sameValue } from "../../json/value.js";
import { receivedValue } from "../../run/values.js";
import type { CallEvent } from "../../tap/events.js";

export type Validation = Extract<CallEvent, { type: "validator" }>;

/** The last validation of the call's arguments. A server also validates its settings and others' replies. */
export function validationOf(
  events: CallEvent[],
  sent: Json,
  sentText: string | undefined,
  path: string | undefined,
) {
  return events.findLast(
    (event): event is Validation =>
      event.type === "validator" &&
      (event.input === sentText || resembles(receivedValue(event.input), sent, path)),
  );
}

/** A dispatcher may tidy the arguments, or add to them, before it validates them. */
function resembles(input: Json, sent: Json, path: string | undefined): boolean {
  if (!isObject(input) || !isObject(sent)) return sameValue(input, sent);
  const changed = differences(sent, input).filter(({ kind }) => kind !== "rounded");
  if (changed.every((change) => path && isWithin(change.path, path))) return true;
  const keys = Object.keys(sent);
  const kept = keys.filter((key) => sameValue(sent[key], getOwn(input, key)));
  return changed.length === 0 || (kept.length > 0 && kept.length * 2 >= keys.length);
}
