// What a handler does about a field that is left out, for the rules on defaults.

import { parseExact, stringifyExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { SERVER_LAYER } from "../../run/types.js";
import { REPLY } from "../../run/uses.js";
import { defaultOf } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { membersOf } from "../../schema/shapes.js";
import { asText, leavesOf } from "../../trace/effects/call-effects.js";
import type { HitOf, Subject } from "../rule.js";
import { statedDefaults } from "../schema/stated-default.js";
import { isAdvertisedDefault } from "../trace/defaults.js";
import {
  actAlike,
  callWith,
  explainsAbsence,
  type FieldCall,
  type FollowedField,
  followedFields,
  ranToItsEnd,
} from "./followed.js";

/** The schema's default, or else the one value that the description plainly states. A null default is none. */
export function advertisedDefault(field: FollowedField): { value: Json; isProse: boolean } | undefined {
  const value = defaultOf(field.shapes) ?? undefined;
  if (value !== undefined) return { value, isProse: false };
  const [stated, ...more] = statedDefaults(field);
  return stated?.exact && stated.value != null && more.length === 0
    ? { value: stated.value, isProse: true }
    : undefined;
}

export function* otherDefaultsInUse(subject: Subject): Iterable<HitOf<"default-differs">> {
  for (const field of followedFields(subject)) {
    const { path, shapes } = field;
    const [advertised, omitted] = [advertisedDefault(field), callWith(field)];
    if (advertised === undefined || omitted === undefined || omitted.use.garbled) continue;
    const explicit = field.calls.find(({ sent }) => sameValue(sent, advertised.value));
    // Sending the default may give the same, as where it is mapped to a code or cut to a bound.
    if (
      explicit &&
      (actAlike(omitted, explicit) || (omitted.out !== undefined && sameValue(omitted.out, explicit.out)))
    )
      continue;
    const used = defaultInUse(field, omitted, explicit);
    if (
      used === undefined ||
      isAdvertisedDefault(
        used.value,
        shapes,
        path,
        subject.reference as Reference,
        subject.tool.dynamicDefaults,
      )
    )
      continue;
    if (asText(used.value).toLowerCase() === asText(advertised.value).toLowerCase()) continue;
    // An enum member or a name that no sample sent may be mapped on its way out.
    if (explicit === undefined && typeof used.value === "string" && advertised.isProse) continue;
    const facts = { ...used.facts, default: stringifyExact(advertised.value) };
    const hit = { path, trace: omitted.trace, facts };
    yield advertised.isProse
      ? { ...hit, severity: "warning", variant: "prose" }
      : { ...hit, variant: "in-use" };
  }
}

/** The value at the field's place, or else the choice that leaving it out acts as. */
function defaultInUse(field: FollowedField, omitted: FieldCall, explicit: FieldCall | undefined) {
  const { whenMissing, place, shapes, calls } = field;
  if (whenMissing !== undefined && whenMissing !== "null" && (place !== REPLY || explicit)) {
    return {
      value: parseExact(whenMissing),
      facts: { before: undefined, after: whenMissing, place, shownBy: "action" },
    };
  }
  // A value that is there, but not the same on every call, is made anew each time.
  if (whenMissing === undefined && omitted.out != null) return undefined;
  const isChoice = ({ sent }: FieldCall) =>
    typeof sent === "boolean" || (sent != null && shapes.some((shape) => membersOf(shape)?.includes(sent)));
  const isClear =
    explicit !== undefined &&
    (ranToItsEnd(omitted) || omitted.use.place !== undefined || ranToItsEnd(explicit));
  const value = !isClear ? undefined : calls.find((call) => isChoice(call) && actAlike(call, omitted))?.sent;
  return value === undefined
    ? undefined
    : { value, facts: { before: undefined, after: stringifyExact(value), shownBy: "same-action" } };
}

/** How a back end is told "off" or "no filter". */
const NEUTRAL_TEXT = /^(false|0|null|none|all|any|\*|-1)$/i;
/** In a path these name an endpoint of their own, as in /users/me. */
const OWN_ENDPOINT = /^(@?me|self|current|list|search)$/;

export function* hiddenDefaultsInUse(subject: Subject): Iterable<HitOf<"default-hidden">> {
  for (const field of followedFields(subject)) {
    const { path, place, whenMissing: after } = field;
    const omitted = callWith(field);
    if (after === undefined || omitted === undefined || omitted.use.garbled || place === REPLY) continue;
    const value = parseExact(after);
    const text = asText(value);
    // An empty value, the first page, or a copy of another argument is what leaving a field out means.
    const isObvious =
      !value ||
      NEUTRAL_TEXT.test(text) ||
      (place === "path" && OWN_ENDPOINT.test(text)) ||
      leavesOf(value).length + Number(value === true) === 0 ||
      (value === 1 && field.name.includes("page"));
    const isDerived =
      typeof value === "string" &&
      leavesOf(parseExact(omitted.trace.sent ?? "{}")).some(
        (leaf) => typeof leaf === "string" && text.includes(leaf),
      );
    const isTold =
      (defaultOf(field.shapes) ?? null) !== null ||
      statedDefaults(field).length > 0 ||
      explainsAbsence(field);
    if (
      isObvious ||
      isDerived ||
      isTold ||
      subject.isAgreed(omitted.trace, { path, kind: "filled", layer: SERVER_LAYER, after })
    )
      continue;
    yield {
      path,
      trace: omitted.trace,
      variant: "in-use",
      facts: { before: undefined, after, place, shownBy: "action" },
    };
  }
}

/** Whether the handler was seen to put some value in the place of a left-out field. */
export function isFilledByHandler(subject: Subject, path: string): boolean {
  const field = followedFields(subject).find((each) => each.path === path);
  const omitted = field && callWith(field);
  if (field === undefined || omitted === undefined || field.use === "not-seen") return false;
  const explicit = field.calls.find(({ sent }) => sameValue(sent, defaultOf(field.shapes)));
  return (
    (explicit !== undefined && actAlike(explicit, omitted)) ||
    defaultInUse(field, omitted, explicit) !== undefined
  );
}
