// Infers how the handler treated one field, by comparing a call's actions with those of its siblings.
import { spelledBoolean } from "../../json/changes.js";
import { parentPointer, valueAt } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import { isObject, type Json, sameValue } from "../../json/value.js";
import type { Reference } from "../../schema/reference.js";
import { asText, type CallEffects, isSameError, leavesOf } from "./call-effects.js";
import type { Call } from "./main-work.js";
import { withValueAt } from "./siblings.js";

export type Treatment =
  /** It went out as it came, or as the garbled text `as`. */
  | { type: "carried"; as?: string }
  /** It was read as another value, or as absent. `sameAs` is a valid sample with the same actions. */
  | { type: "read-as"; value: Json | undefined; sameAs?: string };

export interface Comparison {
  call: Call;
  path: string;
  siblings: Call[];
  /** A valid call to compare with where there is no sibling. */
  base: Call | undefined;
  reference: Reference;
}

/** For a field that breaks the schema. Undefined where the actions don't tell. */
export function treatmentOfInvalid(comparison: Comparison): Treatment | undefined {
  const { call, path, siblings, base, reference } = comparison;
  const { effects } = call;
  const exact = valueAt(call.sent, path);
  const value = typeof exact === "bigint" ? Number(exact) : exact;
  const others = (siblings.length > 0 ? siblings : base ? [base] : []).map((each) => each.effects);
  const isNew = (times: (effects: CallEffects) => number) =>
    others.length > 0 && others.every((other) => times(effects) > times(other));
  const isItem = Array.isArray(valueAt(call.sent, parentPointer(path)));

  const twin = readAsSibling(comparison);
  if (twin) return twin;
  if (value !== undefined) {
    if (isNew((each) => each.timesAsJson(value, isItem))) return { type: "carried" };
    // Text has no types: 10 and "10" go out alike, and one of them may be what the schema asks for.
    const text = asText(value);
    if (isNew((each) => each.timesAsText(value))) {
      const reading = typeof value === "string" ? tryParseExact(value) : text;
      const isValid = reading != null && reference.isValid(withValueAt(call.sent, path, reading));
      return isValid ? { type: "read-as", value: reading } : { type: "carried" };
    }
  }
  const garble = garbleOf(comparison);
  if (garble === "[object Object]" && typeof value === "object") return { type: "read-as", value: garble };
  if (garble) return { type: "carried", as: garble };
  if (value !== undefined && (effects.contains(value) || effects.timesAsJson(value, isItem) > 0))
    return undefined;
  const isLost = siblings.some(
    (sibling) =>
      sibling.effects.contains(valueAt(sibling.sent, path) ?? null) && effects.isSubsetOf(sibling.effects),
  );
  if (!isLost) return undefined;
  return value === undefined || value === "" ? { type: "carried" } : { type: "read-as", value: undefined };
}

/** The garbled text that stands where a valid call has this field's value. */
function garbleOf({ call, path, siblings, base }: Comparison): string | undefined {
  for (const { sent, effects } of siblings.length > 0 || !base ? siblings : [base]) {
    const garble = call.effects.garbleNotIn(effects);
    const own = valueAt(sent, path);
    if (garble === undefined || own === undefined) continue;
    // With several fields at fault, the garbled one must be a field that goes out as text.
    if (siblings.length > 0 ? effects.contains(own) : effects.timesAsText(own) > 0) return garble;
  }
  return undefined;
}

/** For a key that the schema doesn't know. */
export function treatmentOfUnknown({ call, path, siblings }: Comparison): Treatment | undefined {
  const without = siblings.find((sibling) => valueAt(sibling.sent, path) === undefined);
  if (without === undefined) return undefined;
  if (didTheSame(call, without)) return { type: "read-as", value: undefined, sameAs: without.trace.sample };
  const key = path.slice(path.lastIndexOf("/") + 1);
  const isSentOn = call.effects.fingerprint.includes(key) && !without.effects.fingerprint.includes(key);
  return isSentOn ? { type: "carried" } : undefined;
}

/** After the same lookup, another error may be a refusal. */
const didTheSame = (a: Call, b: Call) =>
  a.effects.fingerprint === b.effects.fingerprint &&
  (a.trace.reply === "success" || isSameError(a.trace, b.trace));

/** The valid sibling that has the same actions, provided that the field affects the actions at all. */
function readAsSibling({ call, path, siblings }: Comparison): Treatment | undefined {
  const twins = siblings.filter((sibling) => didTheSame(call, sibling));
  if (twins.length === 0 || twins.length === siblings.length) return undefined;
  const value = valueAt(call.sent, path);
  // Where an object goes out as it came, it is the string that was parsed, and not the object that was read as text.
  if (isObject(value) && call.effects.timesAsJson(value, false) > 0) return { type: "carried" };
  const rank = (twin: Call) => distance(value, valueAt(twin.sent, path));
  const best = twins.reduce((a, b) => (rank(b) < rank(a) ? b : a));
  const reading = valueAt(best.sent, path);
  // An empty value goes out as nothing, like anything else that the server skips.
  const isEmpty = reading !== undefined && typeof reading !== "boolean" && leavesOf(reading).length === 0;
  if (isEmpty) return undefined;
  return { type: "read-as", value: reading, sameAs: best.trace.sample };
}

/** How far `reading` is from what `value` meant. Of several that fit, the nearest is taken. */
function distance(value: Json | undefined, reading: Json | undefined): number {
  if (value === undefined) return 0;
  if (reading === undefined) return value === null || value === "" ? 0 : 3;
  const text = asText(value);
  const meanings = [
    text,
    text.toLowerCase(),
    text.toUpperCase(),
    tryParseExact(text),
    [value],
    spelledBoolean(value),
  ];
  if (meanings.some((meaning) => sameValue(meaning, reading))) return 1;
  return typeof reading === "boolean" && spelledBoolean(value) !== undefined ? 2 : 4;
}
