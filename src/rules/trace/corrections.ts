// Each change is classified once, here, so that exactly one rule reports it.

import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import { isWithin, valueAt } from "../../json/pointer.js";
import { type Change, SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { type Field, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { membersOf } from "../../schema/shapes.js";
import type { ChangeFacts } from "../../wording/facts.js";
import type { Hit, Subject } from "../rule.js";
import { actAlike, type FieldCall, type FollowedField, followedFields } from "../uses/followed.js";
import { type Meaning, meaningOf } from "./meaning.js";
import { undoRenames } from "./renames.js";
import { valueBefore } from "./seen.js";

export interface ClassifiedChange {
  trace: Trace;
  change: Change;
  field: Field;
  meaning: Meaning;
}

const allCorrections = oncePer((subject: Subject) =>
  subject.reference ? readAll(undoRenames(subject).subject, subject.reference) : [],
);

/** The changes of these meanings that nobody has agreed to. */
export function corrections(subject: Subject, ...meanings: Meaning[]): ClassifiedChange[] {
  return allCorrections(subject).filter(({ meaning }) => meanings.includes(meaning));
}

export function hitOf(
  { trace, change }: Pick<ClassifiedChange, "trace" | "change">,
  more?: Hit,
): Hit<ChangeFacts> & { facts: ChangeFacts } {
  const { path, layer, before, after, inferred } = change;
  const shownBy = inferred && (inferred.sameAs ? "same-action" : "action");
  return { path, layer, trace, ...more, facts: { shownBy, before, after } };
}

function readAll(subject: Subject, reference: Reference): ClassifiedChange[] {
  const all: ClassifiedChange[] = [];
  /** Most changes are one default, filled in again and again. */
  const expectedFills = new Set<string>();
  const readRaw = fieldsReadRaw(subject);
  for (const trace of subject.traces) {
    for (const change of trace.changes) {
      const isValidatorsDrop = change.kind === "dropped" && change.layer === SERVER_LAYER && !change.inferred;
      if (isValidatorsDrop && trace.valid && readRaw.has(change.path)) continue;
      const fill = change.kind === "filled" ? `${change.path} ${change.after}` : undefined;
      if (fill !== undefined && expectedFills.has(fill)) continue;
      const whole = valueBefore(trace, change);
      const field = fieldAt(reference.shapes, change.path, whole);
      const meaning = meaningOf({ audited: subject, reference, trace, change, field, whole });
      if (meaning !== "expected") {
        if (!subject.isAgreed(trace, change)) all.push({ trace, change, field, meaning });
      } else if (fill !== undefined) {
        // Another branch of a union may advertise another default.
        const inAnyBranch = fieldAt(reference.shapes, change.path, undefined);
        if (inAnyBranch.shapes.length === field.shapes.length) expectedFills.add(fill);
      }
    }
  }
  const parsed = all.filter(({ meaning }) => meaning === "string-parsed");
  for (const group of groupBy(parsed, ({ change }) => `${change.layer} ${change.path}`).values()) {
    if (isTransform(group[0], subject.traces)) for (const each of group) each.meaning = "valid-changed";
  }
  return all;
}

/** The fields that change what a call does although its validator drops them: the dispatcher reads them raw. */
function fieldsReadRaw(subject: Subject): Set<string> {
  const isReadRaw = ({ path, calls }: FollowedField) => {
    const validated = calls.filter(
      ({ trace }) => trace.evidence === "validator" && trace.received !== undefined,
    );
    const isGiven = ({ trace }: FieldCall) =>
      valueAt(receivedValue(trace.received as string), path) !== undefined;
    return !validated.some(isGiven) && validated.some((call) => !actAlike(call, validated[0] as FieldCall));
  };
  return new Set(
    followedFields(subject)
      .filter(isReadRaw)
      .map(({ path }) => path),
  );
}

/** A declared transform converts every valid string. Guessing at types converts only those that look like JSON. */
function isTransform({ change, field }: ClassifiedChange, traces: Trace[]): boolean {
  const { path, layer, inferred } = change;
  const tried = traces.filter(
    (trace) =>
      trace.valid &&
      (layer === SERVER_LAYER || trace.via === layer) &&
      typeof valueAt(valueBefore(trace, change), path) === "string",
  );
  const staysText = ({ outcome, received, changes }: Trace) =>
    outcome === "handled" &&
    (received !== undefined || layer !== SERVER_LAYER) &&
    !changes.some((each) => isWithin(path, each.path) && !each.after?.startsWith('"'));
  const texts = new Set(tried.map((trace) => valueAt(valueBefore(trace, change), path)));
  const isConstrained = field.shapes.every((shape) => membersOf(shape) ?? shape.pattern ?? shape.format);
  return !inferred && !tried.some(staysText) && (texts.size > 1 || isConstrained);
}
