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
  /(^|-)(offset|skip|start|from|since|after|cursor|min|minimum|delay|wait)(-|$)|(^|-)(page(-num(ber)?)?|id|context(-lines)?)$/;
const EXPLAINS_ZERO =
  /(?<![\w.-])0\)?\s*(=|:|\(|means|for\b|is\b|to [a-z]|if\b|[a-z]{3,}s\b)|\b(use|pass|set(?: it)? to) 0(?![\d.]\d)/i;
const ZERO = String.raw`(?<![\w.-])(?:0|zero)\b`;
const UNSET = String.raw`(?:\b(?:default|unset|omit|no |none|never|forever|unlimited|infinit|indefinit|all\b|any\b|disable|auto|first|start|beginning|root|top[- ]level)|기본|없|무제한|전체|모두)`;
/** "0 for no limit", or "unlimited if 0". */
const ZERO_MEANS_UNSET = new RegExp(
  `${ZERO}[^.;]{0,30}${UNSET}|${UNSET}[^.;]{0,15} (?:if|when|or) ${ZERO}`,
  "i",
);
const STARTS_AT_ONE =
  /\b(1\s?(-|–|to|and|\.\.)\s?\d|min(imum)?:? (of |is )?1\b|at least 1\b|positive|1-(based|indexed)|start\w* (at|from) 1\b)/i;
const UPDATES = ["update", "edit", "set", "patch", "modify", "change"];
/** After one of these, "set" and "change" are nouns. */
const OTHER_VERBS = ["get", "list", "search", "find", "query", "create", "add", "delete"];
/** What can't be cleared, only picks the thing to update, or is a remark on the update. */
const NEVER_EMPTY =
  /(^|-)(id|key|name|title|sha|branch|ref|path|slug|type|status|state|namespace|version|token|format|comment|reason|message)$/;

export const valueSwallowed: Rule<"value-swallowed"> = {
  id: "value-swallowed",
  severity: "warning",
  check: (subject) =>
    followedFields(subject)
      .filter(({ use }) => use === "forwarded" || use === "influences")
      .flatMap(
        (field) =>
          swallowedZero(field) ??
          swallowedFalse(field, subject.tool) ??
          swallowedEmpty(field, subject.tool) ??
          [],
      ),
};

function swallowedZero(field: FollowedField): Hit | undefined {
  const { path, name, description, prose, shapes, place } = field;
  const [zero, omitted] = [callWith(field, 0), callWith(field)];
  if (zero === undefined || zero.out === 0 || !swallowsZero(field)) return undefined;
  if (zero.trace.reply !== "success" && zero.trace.effects === undefined) return undefined;
  const advertised = advertisedDefault(field)?.value;
  if (advertised === 0) return undefined;
  const isExplained = EXPLAINS_ZERO.test(description);
  const meaning = ZERO_MEANS_UNSET.exec(prose)?.[0];
  const meansUnset = meaning !== undefined;
  if (/\bdefault|기본/i.test(meaning ?? "")) return undefined;
  // The validator may fill one default, and the handler's `||` put in another.
  const isReplaced = omitted !== undefined && !actAlike(zero, omitted);
  // A 0 that the description explains may well be sent as some other number.
  if (isReplaced && (isExplained || meansUnset || place === REPLY)) return undefined;
  const hit = {
    path,
    trace: zero.trace,
    variant: isReplaced ? "zero-replaced" : "zero",
    facts: sentAndOut(zero),
  };

  if (typeof zero.out === "number" && place !== REPLY) {
    // Many back ends spell "no limit" as -1.
    if (meansUnset && zero.out === -1) return undefined;
    const isNamed =
      shapes.some((shape) => shape.minimum === 0 || shape.enum?.includes(0)) || mentions(description, 0);
    // The first page is the nearest thing to page 0.
    if (!isNamed && (STARTS_AT_ONE.test(prose) || (zero.out === 1 && ZERO_IS_NEUTRAL.test(name))))
      return undefined;
    return { ...hit, severity: isNamed ? "error" : "warning" };
  }
  if (omitted === undefined || (meansUnset && advertised === undefined)) return undefined;
  if (isExplained && !meansUnset) return hit;
  // Without a place in an action, 0 may just happen to give the same result.
  if (field.use !== "forwarded" || place === REPLY)
    return typeof advertised === "number" && place !== REPLY && ranToItsEnd(zero) ? hit : undefined;
  return STARTS_AT_ONE.test(prose) || ZERO_IS_NEUTRAL.test(name) ? undefined : hit;
}

/** Whether 0 acts as if left out, or goes out as a number that is no lower bound, since a smaller one goes out too. */
export function swallowsZero(field: FollowedField): boolean {
  const [zero, omitted] = [callWith(field, 0), callWith(field)];
  if (zero === undefined) return false;
  if (omitted && actAlike(zero, omitted)) return field.calls.some((call) => !actAlike(call, zero));
  return field.calls.some(
    ({ sent, out }) => typeof out === "number" && out === sent && out > 0 && out < Number(zero.out),
  );
}

function swallowedFalse(field: FollowedField, tool: Tool): Hit | undefined {
  const [on, off, omitted] = [callWith(field, true), callWith(field, false), callWith(field)];
  if (on === undefined || off === undefined || field.place === REPLY) return undefined;
  // A flag that is set by the key's presence: only leaving it out turns it off.
  const isByPresence = omitted !== undefined && !actAlike(omitted, on) && ranToItsEnd(off);
  // A read may fetch the same for both values, and then pick from an answer that the stand-in left empty.
  const isActedOn = off.trace.effects?.some(
    (effect) => isWrite(effect, tool) || kebab(effect.target).includes(field.name),
  );
  if (!actAlike(on, off) || !(off.out === true || (isByPresence && isActedOn))) return undefined;
  const severity = off.out === true && /\bfalse\b/i.test(field.description) ? "error" : "warning";
  return { path: field.path, trace: off.trace, severity, variant: "false", facts: sentAndOut(off) };
}

function swallowedEmpty(field: FollowedField, tool: Tool): Hit | undefined {
  const [empty, omitted] = [callWith(field, ""), callWith(field)];
  const { effect, use } = empty ?? {};
  if (!empty || !omitted || !effect || !/^(body|form) /.test(use?.place ?? "") || empty.out !== undefined)
    return undefined;
  const verb = kebab(tool.name)
    .split("-")
    .find((word) => UPDATES.includes(word) || OTHER_VERBS.includes(word));
  const isUpdate = effect.target.startsWith("PATCH ") || UPDATES.includes(verb ?? "");
  const isClearedByNull = callWith(field, null)?.out === null;
  const canBeCleared =
    !NEVER_EMPTY.test(field.name) && field.shapes.every((shape) => formatOf(shape) === undefined);
  if (isClearedByNull) return undefined;
  if (!isUpdate || !isWrite(effect, tool) || !canBeCleared || !actAlike(empty, omitted)) return undefined;
  return { path: field.path, trace: empty.trace, variant: "empty", facts: sentAndOut(empty) };
}
