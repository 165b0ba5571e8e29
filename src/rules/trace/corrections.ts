// Each change is read once, here, so that exactly one rule speaks of it.
import { spelledBoolean } from "../../json/changes.js";
import { isWithin, parentPointer } from "../../json/pointer.js";
import { tagOf } from "../../json/tagged.js";
import { tryParseExact } from "../../json/text.js";
import { isNumeric, isObject, type Json } from "../../json/value.js";
import type { Change, Trace } from "../../run/types.js";
import { type Field, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { typesOf } from "../../schema/shapes.js";
import type { Hit, Subject } from "../rule.js";
import { isAdvertisedDefault } from "./defaults.js";
import { valueBefore } from "./seen.js";

export type Meaning =
  /** An omitted field got its advertised default, or another change tells this one's story. */
  | "expected"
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
  | "rounded";

export interface Correction {
  trace: Trace;
  change: Change;
  field: Field;
  meaning: Meaning;
}

const read = new WeakMap<Subject, Correction[]>();

/** The changes of these meanings that nobody has agreed to. */
export function corrections(subject: Subject, ...meanings: Meaning[]): Correction[] {
  let all = read.get(subject);
  if (all === undefined) {
    all = subject.reference ? readAll(subject, subject.reference) : [];
    read.set(subject, all);
  }
  return all.filter(({ meaning }) => meanings.includes(meaning));
}

export function hitOf({ trace, change }: Correction, more?: Hit): Hit {
  const { path, layer, before, after, inferred } = change;
  const facts = {
    ...(inferred && { shownBy: inferred.sameAs ? "same-action" : "action" }),
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
    ...more?.facts,
  };
  return { path, layer, trace, ...more, facts };
}

function readAll(subject: Subject, reference: Reference): Correction[] {
  const all: Correction[] = [];
  /** Most changes are one default, filled in again and again. */
  const expectedFills = new Set<string>();
  for (const trace of subject.traces) {
    for (const change of trace.changes) {
      const fill = change.kind === "filled" ? `${change.path} ${change.after}` : undefined;
      if (fill !== undefined && expectedFills.has(fill)) continue;
      const whole = valueBefore(trace, change);
      const field = fieldAt(reference.shapes, change.path, whole);
      const meaning = meaningOf({ subject, reference, trace, change, field, whole });
      if (meaning !== "expected" && !subject.isAgreed(trace, change))
        all.push({ trace, change, field, meaning });
      else if (meaning === "expected" && fill !== undefined && !renamedFrom(trace, change))
        expectedFills.add(fill);
    }
  }
  return all;
}

interface Case {
  subject: Subject;
  reference: Reference;
  trace: Trace;
  change: Change;
  field: Field;
  /** The arguments as the layer got them. */
  whole: Json;
}

function meaningOf(seen: Case): Meaning {
  const { subject, trace, change, field } = seen;
  const [before, after] = [change.before, change.after].map((text) =>
    text === undefined ? undefined : tryParseExact(text),
  );
  const isDefault = (value: Json) => isAdvertisedDefault(value, field.shapes, change.path, subject);

  if (change.kind === "rounded") return "rounded";
  if (before === undefined) {
    if (isDefault(after as Json) || renamedFrom(trace, change)) return "expected";
    if (after === "undefined") return "meaning-lost";
    if (field.shapes.some((shape) => shape.default !== undefined)) return "other-default";
    // Null is how some languages spell an absent field.
    return after === null && !field.required ? "expected" : "unadvertised-fill";
  }
  if (after === undefined && isUnknown(field)) {
    const isAlias = trace.changes.some(
      (other) => renamedFrom(trace, other) === change && !isFillExpected(seen, other),
    );
    return isAlias ? "renamed" : "unknown-key-dropped";
  }

  const wasValid = isValidAt(seen);
  const isBlank = before === "" || (before === null && !wasValid);
  if (isBlank && (after === undefined || after === null || isDefault(after))) return "taken-as-omitted";
  if (change.kind === "converted" && after !== undefined)
    return conversionMeaning(before, after, wasValid, field);
  if (wasValid) return "valid-changed";
  const isRespelled = typeof before === "string" && typeof after === "string" && fold(before) === fold(after);
  return isRespelled ? "normalised" : "invalid-replaced";
}

const fold = (text: string) => text.trim().toLowerCase();

function isUnknown({ named, shapes, parents }: Field): boolean {
  return (
    !named &&
    !parents.some(({ type }) => type === "array") &&
    shapes.every((shape) => Object.keys(shape).length === 0)
  );
}

/** The dropped sibling whose value this fill has, as when a server takes `dry_run` for `dryRun`. */
function renamedFrom({ changes }: Trace, fill: Change): Change | undefined {
  if (fill.kind !== "filled") return undefined;
  return changes.find(
    ({ kind, layer, before, path }) =>
      kind === "dropped" &&
      layer === fill.layer &&
      before === fill.after &&
      parentPointer(path) === parentPointer(fill.path),
  );
}

/** A dropped value may equal a sibling's default by chance. */
function isFillExpected({ subject, reference, whole }: Case, { path, after = "null" }: Change): boolean {
  return isAdvertisedDefault(
    tryParseExact(after) ?? null,
    fieldAt(reference.shapes, path, whole).shapes,
    path,
    subject,
  );
}

function isValidAt({ reference, whole, change }: Case): boolean {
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
  return after !== null || before === "null";
}
