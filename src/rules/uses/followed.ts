// Joins each followed field with its schema and its valid calls, once for all the rules of this folder.

import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import { lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { parseExact, stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { DIRECT, type Effect, type Trace } from "../../run/types.js";
import type { FieldUse, Use } from "../../run/uses.js";
import { sentValue } from "../../run/values.js";
import { kebab } from "../../samples/names.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import type { Shape } from "../../schema/shapes.js";
import type { Subject } from "../rule.js";

export interface FollowedField extends FieldUse {
  /** In lower case, with hyphens between its words. An item has its list's name and description. */
  name: string;
  description: string;
  /** The description, with the field's entry in the tool's. It may excuse a handler, but is too loose to blame one. */
  prose: string;
  shapes: Shape[];
  /** The valid, generated calls that differ in this field alone. */
  calls: FieldCall[];
}

export interface FieldCall {
  trace: Trace;
  use: Use;
  /** The field's value as it was sent, and as it was at its place. */
  sent: Json | undefined;
  out: Json | undefined;
  effect: Effect | undefined;
}

export const followedFields = oncePer((subject: Subject) =>
  subject.reference ? join(subject, subject.reference) : [],
);

function join({ tool, traces }: Subject, { shapes: root }: Reference): FollowedField[] {
  const calls = traces.flatMap((trace) => {
    const { uses, valid, formatValid, via, origin } = trace;
    if (uses === undefined || !valid || formatValid === false || via !== DIRECT || origin !== "generated")
      return [];
    const whole = sentValue(trace.sent);
    return uses.map((use): FieldCall => {
      const out = use.value === undefined ? undefined : parseExact(use.value);
      return { trace, use, sent: valueAt(whole, use.path), out, effect: trace.effects?.[use.action ?? -1] };
    });
  });
  const byPath = groupBy(calls, ({ use }) => use.path);
  const entries = entriesIn(tool.description ?? "");
  return (tool.fields ?? []).map((field) => {
    const own: FieldCall[] = byPath.get(field.path) ?? [];
    const { shapes, parents } = fieldAt(root, field.path, own[0] && sentValue(own[0].trace.sent));
    const isItem = parents.some(({ type }) => type === "array");
    const key = lastKey(isItem ? parentPointer(field.path) : field.path);
    const { description = "" } =
      [...shapes, ...(isItem ? parents : [])].find((shape) => shape.description) ?? {};
    const prose = [description, ...(entries.get(key) ?? []).map(([, , entry]) => entry)].join("\n");
    return { ...field, name: kebab(key), description, prose, shapes, calls: own };
  });
}

/** By its first word, the rest of each line from a sentence's start on. A docstring describes arguments so. */
function entriesIn(description: string) {
  const starts = description.matchAll(/(?:^|\. )[ \t*-]{0,20}(?::param )?`?([\w-]+)(?=(.{0,300}))/gm);
  return groupBy(starts, ([, word]) => word);
}

const SAYS_IF_LEFT_OUT =
  /\b(default|omit|(if|when|unless) (not|unset|absent|empty|left|given)|leave (it )?(out|empty|blank))|기본|생략/i;
const DEFAULTS_TO_NOTHING = /\bdefaults?( to| is|:)? `?(None|null)\b/gi;

/** Whether the prose says what happens where the field is left out. */
export function explainsAbsence({ prose }: FollowedField): boolean {
  return SAYS_IF_LEFT_OUT.test(prose.replace(DEFAULTS_TO_NOTHING, ""));
}

/** The call that sent this value, or with none, the first that left the field out. */
export function callWith({ calls }: FollowedField, value?: Json): FieldCall | undefined {
  return calls.find(({ sent }) => sent === value);
}

/** Whether two calls had the same actions and the same reply. */
export function actAlike(a: FieldCall, b: FieldCall): boolean {
  return (a.use.sameAs ?? a.trace.sample) === (b.use.sameAs ?? b.trace.sample);
}

/** A call that the stand-in's answer cut short may have had another use for its field further on. */
export const ranToItsEnd = ({ trace }: FieldCall) => trace.reply === "success";

/** Whether the text names this number, as "at most 1,000" names 1000. */
export function mentions(text: string, number: number): boolean {
  const numbers = text.matchAll(/(?<!\w|(?<!\.)\.)(\d+(?:,\d{3})*(?:\.\d+)?)(k\b)?/gi);
  return [...numbers].some(
    ([, digits = "", k]) => Number(digits.replaceAll(",", "")) * (k ? 1000 : 1) === Math.abs(number),
  );
}

/** What a finding says of one call: what was sent, and what went out where. */
export function sentAndOut({ sent, use }: FieldCall) {
  return {
    before: sent === undefined ? undefined : stringifyExact(sent),
    after: use.value,
    place: use.place,
  };
}
