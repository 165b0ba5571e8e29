// Each change is classified once, here, so that exactly one rule reports it.

import type { Change, Trace } from "../../run/types.js";
import { type Field, fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { ChangeFacts } from "../../wording/facts.js";
import type { Hit, Subject } from "../rule.js";
import { type Meaning, meaningOf } from "./meaning.js";
import { valueBefore } from "./seen.js";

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

export function hitOf({ trace, change }: Correction, more?: Hit): Hit<ChangeFacts> & { facts: ChangeFacts } {
  const { path, layer, before, after, inferred } = change;
  const shownBy = inferred && (inferred.sameAs ? "same-action" : "action");
  return { path, layer, trace, ...more, facts: { shownBy, before, after } };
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
  return all;
}
