import type { Tool } from "../../run/types.js";
import { REPLY } from "../../run/uses.js";
import { formatOf } from "../../samples/formats.js";
import { kebab } from "../../samples/names.js";
import { isWrite } from "../../trace/uses/in-use.js";
import type { HitOf, Rule } from "../rule.js";
import { advertisedDefault } from "./defaults.js";
import {
  actAlike,
  callWith,
  type FollowedField,
  followedFields,
  mentions,
  ranToItsEnd,
  sentAndOut,
} from "./followed.js";

type Hit = HitOf<"value-swallowed">;

/** Fields for which 0 and no value are the same request. */
const ZERO_IS_NEUTRAL =
  /(^|-)(offset|skip|start|from|since|after|cursor|min|minimum|delay|wait)(-|$)|(^|-)page(-num(ber)?)?$/;
const EXPLAINS_ZERO =
  /(?<![\w.-])0\)?\s*(=|:|\(|means|for\b|is\b|to [a-z]|if\b|[a-z]{3,}s\b)|\b(use|pass|set(?: it)? to) 0(?![\d.]\d)/i;
const ZERO_MEANS_UNSET =
  /(?<![\w.-])0\b[^.;]{0,30}\b(default|unset|no |none|unlimited|all\b|any\b|disable|auto|first|start|beginning)/i;
const STARTS_AT_ONE =
  /\b(1\s?(-|–|to|and|\.\.)\s?\d|min(imum)?:? (of |is )?1\b|at least 1\b|positive|1-(based|indexed)|start\w* (at|from) 1\b)/i;
const UPDATES = /(^|-)(update|edit|set|patch|modify|change)(-|$)/;
/** What can't be cleared, or only picks the thing to update. */
const NEVER_EMPTY =
  /(^|-)(id|key|name|title|sha|branch|ref|path|slug|type|status|state|namespace|version|token|format)$/;

export const valueSwallowed: Rule<"value-swallowed"> = {
  id: "value-swallowed",
  severity: "warning",
  check: (subject) =>
    followedFields(subject)
      .filter(({ use }) => use === "forwarded" || use === "influences")
      .flatMap(
        (field) => swallowedZero(field) ?? swallowedFalse(field) ?? swallowedEmpty(field, subject.tool) ?? [],
      ),
};

function swallowedZero(field: FollowedField): Hit | undefined {
  const { path, name, description, shapes, place } = field;
  const [zero, omitted] = [callWith(field, 0), callWith(field)];
  if (zero === undefined || zero.out === 0 || !actsAsOmitted(field)) return undefined;
  if (zero.trace.reply !== "success" && zero.trace.effects === undefined) return undefined;
  const advertised = advertisedDefault(field)?.value;
  if (advertised === 0) return undefined;
  const isExplained = EXPLAINS_ZERO.test(description);
  const meansUnset = ZERO_MEANS_UNSET.test(description);
  const hit = { path, trace: zero.trace, variant: "zero", facts: sentAndOut(zero) };

  if (typeof zero.out === "number" && place !== REPLY) {
    if (/\bdefault/i.test(ZERO_MEANS_UNSET.exec(description)?.[0] ?? "")) return undefined;
    const isNamed =
      shapes.some((shape) => shape.minimum === 0 || shape.enum?.includes(0)) || mentions(description, 0);
    // The first page is the nearest thing to page 0.
    if (!isNamed && (STARTS_AT_ONE.test(description) || (zero.out === 1 && ZERO_IS_NEUTRAL.test(name))))
      return undefined;
    return { ...hit, severity: isNamed ? "error" : "warning" };
  }
  if (omitted === undefined || (meansUnset && advertised === undefined)) return undefined;
  if (isExplained && !meansUnset) return hit;
  // Without a place in an action, 0 may just happen to give the same result.
  if (field.use !== "forwarded" || place === REPLY)
    return typeof advertised === "number" && place !== REPLY && ranToItsEnd(zero) ? hit : undefined;
  return STARTS_AT_ONE.test(description) || ZERO_IS_NEUTRAL.test(name) ? undefined : hit;
}

/** For a required field, 0 must go out as a value that is no bound: a larger one than some other goes out as. */
export function actsAsOmitted(field: FollowedField): boolean {
  const [zero, omitted] = [callWith(field, 0), callWith(field)];
  if (zero === undefined) return false;
  if (omitted) return actAlike(zero, omitted) && field.calls.some((call) => !actAlike(call, zero));
  return field.calls.some(
    ({ sent, out }) => typeof out === "number" && out === sent && out > 0 && out < Number(zero.out),
  );
}

function swallowedFalse(field: FollowedField): Hit | undefined {
  const [on, off, omitted] = [callWith(field, true), callWith(field, false), callWith(field)];
  if (on === undefined || off === undefined || field.place === REPLY) return undefined;
  // A flag that is set by the key's presence: only leaving it out turns it off.
  const isByPresence = omitted !== undefined && !actAlike(omitted, on) && ranToItsEnd(off);
  if (!actAlike(on, off) || !(off.out === true || isByPresence)) return undefined;
  const severity = off.out === true && /\bfalse\b/i.test(field.description) ? "error" : "warning";
  return { path: field.path, trace: off.trace, severity, variant: "false", facts: sentAndOut(off) };
}

function swallowedEmpty(field: FollowedField, tool: Tool): Hit | undefined {
  const [empty, omitted] = [callWith(field, ""), callWith(field)];
  const { effect, use } = empty ?? {};
  if (!empty || !omitted || !effect || !/^(body|form) /.test(use?.place ?? "") || empty.out !== undefined)
    return undefined;
  const isUpdate = effect.target.startsWith("PATCH ") || UPDATES.test(kebab(tool.name));
  const canBeCleared =
    !NEVER_EMPTY.test(field.name) && field.shapes.every((shape) => formatOf(shape) === undefined);
  if (!isUpdate || !isWrite(effect, tool) || !canBeCleared || !actAlike(empty, omitted)) return undefined;
  return { path: field.path, trace: empty.trace, variant: "empty", facts: sentAndOut(empty) };
}
