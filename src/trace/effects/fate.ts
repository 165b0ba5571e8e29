// What became of one field, read from how a call's actions compare with those of its siblings.
import { spelledBoolean } from "../../json/changes.js";
import { parentPointer, valueAt } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { type Conduct, leavesOf, spelling } from "./conduct.js";
import type { Act } from "./reach.js";
import { withValueAt } from "./siblings.js";

const SAME_MEANING = 1;

export type Fate =
  /** It went out as it came, or as the garbled text `as`. */
  | { type: "carried"; as?: string }
  /** It was taken for another value, or for none. `sameAs` is the valid sample that acted just so. */
  | { type: "taken"; value: Json | undefined; sameAs?: string };

export interface Comparison {
  act: Act;
  path: string;
  siblings: Act[];
  /** A valid call to compare with where there is no sibling. */
  base: Act | undefined;
  reference: Reference;
}

/** For a field that breaks the schema. Undefined where the actions don't tell. */
export function fateOfInvalid(comparison: Comparison): Fate | undefined {
  const { act, path, siblings, base, reference } = comparison;
  const { conduct } = act;
  const exact = valueAt(act.sent, path);
  const value = typeof exact === "bigint" ? Number(exact) : exact;
  const others = (siblings.length > 0 ? siblings : base ? [base] : []).map((each) => each.conduct);
  const isNew = (times: (conduct: Conduct) => number) =>
    others.length > 0 && others.every((other) => times(conduct) > times(other));
  const isItem = Array.isArray(valueAt(act.sent, parentPointer(path)));

  const twin = twinOf(comparison);
  if (twin) return twin;
  if (value !== undefined) {
    if (isNew((each) => each.timesAsJson(value, isItem))) return { type: "carried" };
    // Text has no types: 10 and "10" go out alike, and one of them may be what the schema asks for.
    const text = spelling(value);
    if (isNew((each) => each.timesAsText(value))) {
      const reading = typeof value === "string" ? tryParseExact(value) : text;
      const isValid = reading != null && reference.isValid(withValueAt(act.sent, path, reading));
      return isValid ? { type: "taken", value: reading } : { type: "carried" };
    }
  }
  const garble = garbleOf(comparison);
  if (garble === "[object Object]" && typeof value === "object") return { type: "taken", value: garble };
  if (garble) return { type: "carried", as: garble };
  if (value !== undefined && (conduct.carries(value) || conduct.timesAsJson(value, isItem) > 0))
    return undefined;
  const isLost = siblings.some(
    (sibling) =>
      sibling.conduct.carries(valueAt(sibling.sent, path) ?? null) && conduct.isPartOf(sibling.conduct),
  );
  if (!isLost) return undefined;
  return value === undefined || value === "" ? { type: "carried" } : { type: "taken", value: undefined };
}

/** The garbled text that stands where a valid call has this field's value. */
function garbleOf({ act, path, siblings, base }: Comparison): string | undefined {
  for (const { sent, conduct } of siblings.length > 0 || !base ? siblings : [base]) {
    const garble = act.conduct.garbleBeyond(conduct);
    const own = valueAt(sent, path);
    if (garble === undefined || own === undefined) continue;
    // With several fields at fault, the garbled one must be a field that goes out as text.
    if (siblings.length > 0 ? conduct.carries(own) : conduct.timesAsText(own) > 0) return garble;
  }
  return undefined;
}

/** For a key that the schema doesn't know. */
export function fateOfUnknown({ act, path, siblings }: Comparison): Fate | undefined {
  const without = siblings.find((sibling) => valueAt(sibling.sent, path) === undefined);
  if (without === undefined) return undefined;
  if (isTwin(act, without)) return { type: "taken", value: undefined, sameAs: without.trace.sample };
  const key = path.slice(path.lastIndexOf("/") + 1);
  const isSentOn = act.conduct.fingerprint.includes(key) && !without.conduct.fingerprint.includes(key);
  return isSentOn ? { type: "carried" } : undefined;
}

/** For a field that keeps the schema, present or not. */
export function fateOfValid({ act, path, siblings, reference }: Comparison): Fate | undefined {
  const value = valueAt(act.sent, path);
  if (value !== undefined) {
    const isStringified =
      typeof value === "object" &&
      siblings.some((sibling) => act.conduct.garbleBeyond(sibling.conduct) === "[object Object]");
    return isStringified ? { type: "taken", value: "[object Object]" } : undefined;
  }
  const isGarbled = siblings.some(
    (sibling) =>
      act.conduct.garbleBeyond(sibling.conduct) === "undefined" &&
      sibling.conduct.carries(valueAt(sibling.sent, path) ?? null) &&
      sibling.conduct.fingerprint.replaceAll(spelling(valueAt(sibling.sent, path) ?? null), "undefined") ===
        act.conduct.fingerprint,
  );
  if (isGarbled) return { type: "taken", value: "undefined" };

  // A default that did not go out may be applied upstream. Only acting like another value shows that it is not.
  const advertised = defaultOf(fieldAt(reference.shapes, path, act.sent).shapes);
  const withDefault = siblings.find((sibling) => sameValue(valueAt(sibling.sent, path), advertised));
  if (advertised === undefined || withDefault === undefined || isTwin(act, withDefault)) return undefined;
  const twin = siblings.find((sibling) => {
    const other = valueAt(sibling.sent, path) ?? null;
    return isTwin(act, sibling) && (typeof other === "boolean" || act.conduct.carries(other));
  });
  return twin && { type: "taken", value: valueAt(twin.sent, path), sameAs: twin.trace.sample };
}

const isTwin = (a: Act, b: Act) => a.conduct.fingerprint === b.conduct.fingerprint;

/** The valid sibling that acted exactly alike, where the field makes any difference to the actions. */
function twinOf({ act, path, siblings }: Comparison): Fate | undefined {
  const twins = siblings.filter((sibling) => isTwin(act, sibling));
  if (twins.length === 0 || twins.length === siblings.length) return undefined;
  const value = valueAt(act.sent, path);
  const rank = (twin: Act) => distance(value, valueAt(twin.sent, path));
  const best = twins.reduce((a, b) => (rank(b) < rank(a) ? b : a));
  const reading = valueAt(best.sent, path);
  // An empty value goes out as nothing, like anything else that the server skips.
  const isEmpty = reading !== undefined && typeof reading !== "boolean" && leavesOf(reading).length === 0;
  if (isEmpty && distance(value, reading) !== SAME_MEANING) return undefined;
  return { type: "taken", value: reading, sameAs: best.trace.sample };
}

/** How far `reading` is from what `value` meant. Of several that fit, the nearest is taken. */
function distance(value: Json | undefined, reading: Json | undefined): number {
  if (value === undefined) return 0;
  if (reading === undefined) return value === null || value === "" ? 0 : 3;
  const text = spelling(value);
  const meanings = [
    text,
    text.toLowerCase(),
    text.toUpperCase(),
    tryParseExact(text),
    [value],
    spelledBoolean(value),
  ];
  if (meanings.some((meaning) => sameValue(meaning, reading))) return SAME_MEANING;
  return typeof reading === "boolean" && spelledBoolean(value) !== undefined ? 2 : 4;
}
