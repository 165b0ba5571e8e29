import { spelledBoolean } from "../../json/changes.js";
import { isWithin, parentPointer, valueAt } from "../../json/pointer.js";
import { tagOf } from "../../json/tagged.js";
import { parseExact, tryParseExact } from "../../json/text.js";
import { isNumeric, isObject, type Json, sameValue } from "../../json/value.js";
import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { type Field, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { typesOf } from "../../schema/shapes.js";
import type { AuditedTool } from "../rule.js";
import { isAdvertisedDefault } from "./defaults.js";

export type Meaning =
  /** What the schema advertises, such as an omitted field's default. */
  | "expected"
  /** The second half of a rename. */
  | "rename-target"
  | "other-default"
  | "unadvertised-fill"
  | "unknown-key-dropped"
  | "taken-as-omitted"
  | "renamed"
  | "converted"
  | "normalised"
  | "meaning-lost"
  | "string-parsed"
  | "invalid-replaced"
  | "valid-changed"
  | "trimmed"
  | "rounded";

export interface SeenChange {
  audited: AuditedTool;
  reference: Reference;
  trace: Trace;
  change: Change;
  field: Field;
  /** The arguments as the layer got them. */
  whole: Json;
}

export function meaningOf(seen: SeenChange): Meaning {
  const { change, field } = seen;
  if (change.kind === "rounded") return "rounded";
  const [before, after] = [change.before, change.after].map((text) =>
    text === undefined ? undefined : tryParseExact(text),
  );
  const later = afterCorrection(seen, before, after);
  if (later) return later;
  if (before === undefined) return fillMeaning(seen, after as Json);
  if (after === undefined && isUnknown(field)) return isAlias(seen) ? "renamed" : "unknown-key-dropped";

  const wasValid = isValidAt(seen);
  const isBlank = before === "" || (before === null && !wasValid);
  if (isBlank && (after === undefined || after === null || isDefault(seen, after))) return "taken-as-omitted";
  if (change.kind === "converted" && after !== undefined)
    return conversionMeaning(before, after, wasValid, field);
  if (wasValid) return typeof before === "string" && before.trim() === after ? "trimmed" : "valid-changed";
  const isRespelled = typeof before === "string" && typeof after === "string" && fold(before) === fold(after);
  return isRespelled ? "normalised" : "invalid-replaced";
}

/** The library shows a value between its published correction and the author's transform. Only the latter is judged. */
function afterCorrection(seen: SeenChange, before?: Json, after?: Json): Meaning | undefined {
  const { audited, trace, change, field } = seen;
  const step = trace.steps.find(({ stage, layer }) => stage === "corrected" && layer === change.layer);
  if (audited.tool.policy === undefined || change.layer !== SERVER_LAYER || !step?.value) return undefined;
  const corrected = valueAt(receivedValue(step.value), change.path);
  if (sameValue(corrected, before) || sameValue(corrected, after)) return undefined;
  if (corrected === undefined) return fillMeaning(seen, after as Json);
  if (tagOf(after) !== undefined) return conversionMeaning(corrected, after as Json, true, field);
  return after !== undefined && isDefault(seen, after) ? undefined : "valid-changed";
}

function fillMeaning(seen: SeenChange, value: Json): Meaning {
  const { trace, change, field } = seen;
  if (isDefault(seen, value)) return "expected";
  if (trace.changes.some((dropped) => isMove(dropped, change))) return "rename-target";
  if (value === "undefined" || (value === null && field.required)) return "meaning-lost";
  if (field.shapes.some((shape) => shape.default !== undefined)) return "other-default";
  // A validator takes the first branch of a union that passes, which need not be the one that fits best.
  const inAnyBranch = fieldAt(seen.reference.shapes, change.path, undefined);
  if (isDefault({ ...seen, field: inAnyBranch }, value)) return "expected";
  // Null is how some languages spell an absent field.
  return value === null ? "expected" : "unadvertised-fill";
}

const isDefault = ({ audited, reference, change, field }: SeenChange, value: Json) =>
  isAdvertisedDefault(value, field.shapes, change.path, reference, audited.tool.dynamicDefaults);

const fold = (text: string) => text.trim().toLowerCase();

function isUnknown({ named, shapes, parents }: Field): boolean {
  return (
    !named &&
    !parents.some(({ type }) => type === "array") &&
    shapes.every((shape) => Object.keys(shape).length === 0)
  );
}

/** Whether a dropped value turns up in a sibling, as when a server takes `dry_run` for `dryRun`. */
function isMove(dropped: Change, fill: Change): boolean {
  return (
    dropped.kind === "dropped" &&
    fill.kind === "filled" &&
    dropped.layer === fill.layer &&
    dropped.before === fill.after &&
    parentPointer(dropped.path) === parentPointer(fill.path)
  );
}

/** A dropped value may also equal a sibling's default by chance. */
function isAlias(seen: SeenChange): boolean {
  return seen.trace.changes.some((fill) => {
    if (!isMove(seen.change, fill)) return false;
    const field = fieldAt(seen.reference.shapes, fill.path, seen.whole);
    return !isDefault({ ...seen, change: fill, field }, parseExact(fill.after as string));
  });
}

function isValidAt({ reference, whole, change }: SeenChange): boolean {
  if (reference.isFormatValid(whole)) return true;
  return !reference.issues(whole, { formats: true }).some(({ path }) => isWithin(path, change.path));
}

function conversionMeaning(before: Json, after: Json, wasValid: boolean, field: Field): Meaning {
  if (tagOf(after) !== undefined) {
    if (!wasValid) return before === null || typeof before === "boolean" ? "meaning-lost" : "converted";
    // The schema itself says that this is a date, say, or a set.
    return field.shapes.some((shape) => shape.format ?? shape.uniqueItems) ? "expected" : "valid-changed";
  }
  if (wasValid) {
    // Where the schema offers a boolean or its spelling, "true" and true are one meaning.
    const isSpelling =
      spelledBoolean(before) === after && field.shapes.some((shape) => typesOf(shape)?.includes("boolean"));
    return typeof before === "string" && !isSpelling ? "string-parsed" : "valid-changed";
  }
  return keepsMeaning(before, after) ? "converted" : "meaning-lost";
}

function keepsMeaning(before: Json, after: Json): boolean {
  if (before === null || before === "") return false;
  if (typeof after === "boolean") return spelledBoolean(before) === after;
  if (isNumeric(after))
    return typeof before === "string" ? before.trim() !== "" : Array.isArray(before) && before.length === 1;
  if (typeof after === "string") return Array.isArray(before) ? before.length === 1 : !isObject(before);
  // JSON text that was wrapped or split, and not parsed.
  if (typeof before === "string" && before.startsWith("[")) return sameValue(tryParseExact(before), after);
  return after !== null || before === "null";
}
