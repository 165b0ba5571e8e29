// Holds what a case's call did to the outside against its `out`.
import { appendPointer, memberOf } from "../json/pointer.js";
import { parseExact, tryParseExact } from "../json/text.js";
import { isObject, type Json, sameValue } from "../json/value.js";
import type { Effect, ExpectedAction, Tool, Trace } from "../run/types.js";
import { matchesAction } from "../stand-in/patterns.js";
import { asText } from "../trace/effects/call-effects.js";
import { isWrite } from "../trace/uses/in-use.js";
import { isForm } from "../trace/uses/outputs.js";

export type ActionFault =
  /** `made` is the likeliest stand-in for it, if there is one. */
  | { kind: "missing"; pattern: string; made?: Effect }
  | { kind: "body"; pattern: string; member: string; expected: Json; found?: Json }
  | { kind: "extra"; made: Effect };

/** Whether the trace has all that its call did. A call that never reached its handler shows only that it did nothing. */
export function canCheckOut(out: ExpectedAction[], trace: Trace, tool: Tool): boolean {
  const { mode = tool.mode, outcome, evidence, reply, effects = [] } = trace;
  if (mode !== "sandbox" || reply === undefined || effects.some(({ problem }) => problem)) return false;
  if (tool.fields?.some(({ reason }) => reason === "calls-mixed")) return false;
  return out.length === 0 || outcome === "handled" || evidence !== "handler";
}

/** Other actions may come between the listed ones, but a listed write may not be made once more. */
export function faultInActions(out: ExpectedAction[], trace: Trace, tool: Tool): ActionFault | undefined {
  const actions = trace.effects ?? [];
  const listed = new Set<Effect>();
  let rest = actions;
  for (const { pattern, body } of out) {
    const named = rest.filter((action) => matchesAction(pattern, action));
    const faults = named.map((action) =>
      body === undefined ? undefined : faultInBody(parseExact(body), action),
    );
    const match = named.find((_, index) => faults[index] === undefined);
    if (match === undefined) {
      const method = pattern.split(" ", 1)[0] as string;
      const made = rest.find(({ target }) => target.startsWith(method)) ?? rest[0];
      return faults[0] ? { kind: "body", pattern, ...faults[0] } : { kind: "missing", pattern, made };
    }
    listed.add(match);
    rest = rest.slice(rest.indexOf(match) + 1);
  }
  const isRepeat = (action: Effect) => !listed.has(action) && isWrite(action, tool) && isListed(out, action);
  const made = out.length === 0 ? actions[0] : actions.find(isRepeat);
  return made && { kind: "extra", made };
}

export function isListed(out: ExpectedAction[], action: Effect): boolean {
  return out.some(
    ({ pattern, body }) =>
      matchesAction(pattern, action) && (body === undefined || !faultInBody(parseExact(body), action)),
  );
}

interface BodyFault {
  /** A pointer into the body. */
  member: string;
  expected: Json;
  found?: Json;
}

function faultInBody(expected: Json, action: Effect): BodyFault | undefined {
  const { body = "", kind } = action;
  if (typeof expected === "string") return body.includes(expected) ? undefined : { member: "", expected };
  // A form has no types, so 10 in the contract is its "10".
  const fault = isForm(action)
    ? notSubset(expected, Object.fromEntries(new URLSearchParams(body)), "", (a, b) => asText(a) === b)
    : notSubset(expected, tryParseExact(body), "", sameValue);
  // A file may be full of its users' data.
  return fault && kind === "file" ? { ...fault, member: "", expected, found: undefined } : fault;
}

function notSubset(
  expected: Json,
  found: Json | undefined,
  member: string,
  same: (expected: Json, found: Json | undefined) => boolean,
): BodyFault | undefined {
  const areLists = Array.isArray(expected) && Array.isArray(found) && expected.length === found.length;
  if (!areLists && !(isObject(expected) && (isObject(found) || member === "")))
    return same(expected, found) ? undefined : { member, expected, found };
  for (const [key, wanted] of Object.entries(expected as object)) {
    const fault = notSubset(wanted, memberOf(found, key), appendPointer(member, key), same);
    if (fault) return fault;
  }
  return undefined;
}
