import { differences } from "../../json/changes.js";
import { isWithin } from "../../json/pointer.js";
import { getOwn, isObject, type Json, sameValue } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import type { CallEvent } from "../../tap/events.js";

/** Tagged text. `output` is absent where the arguments were rejected. */
export interface Validation {
  input: string;
  output?: string;
  /** What the first validator gave, since a second one may follow. */
  firstOutput?: string;
}

/** The validation of the call's own arguments. A server also validates settings, bodies and replies. */
export function validationOf(events: readonly CallEvent[], { sent, path }: Trace): Validation | undefined {
  let found: Validation | undefined;
  let wasAnswered = false;
  for (const event of events) {
    if (event.type === "effect") wasAnswered ||= event.effect.kind !== "file";
    if (event.type !== "validator") continue;
    const { input, output } = event;
    // From then on it may be the back end's answer, or a reply that echoes some of the arguments.
    if (wasAnswered && (input !== sent || input === "{}")) continue;
    const isNextStep = found !== undefined && (input === found.input || input === found.output);
    if (!isNextStep && input !== sent && !resembles(receivedValue(input), sentValue(sent), path)) continue;
    // A later check of some of the arguments can reject the call, but its output is not the arguments.
    if (found?.output === undefined || isNextStep || output === undefined)
      found = { input: found?.input ?? input, output, firstOutput: found?.firstOutput ?? output };
  }
  return found;
}

/** A dispatcher may tidy the arguments, or add to them, before it validates them. */
function resembles(input: Json, sent: Json, path: string | undefined): boolean {
  if (!isObject(input) || !isObject(sent)) return sameValue(input, sent);
  const changed = differences(sent, input).filter(({ kind }) => kind !== "rounded");
  if (changed.every((change) => path && isWithin(change.path, path))) return true;
  const keys = Object.keys(sent);
  const kept = keys.filter((key) => sameValue(sent[key], getOwn(input, key)));
  return kept.length > 0 && kept.length * 2 >= keys.length;
}
