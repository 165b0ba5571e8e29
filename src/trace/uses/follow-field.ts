// Follows one field through the calls that differ in it alone.
import { groupBy } from "../../common/group.js";
import { lastKey, valueAt } from "../../json/pointer.js";
import { stringifyExact } from "../../json/text.js";
import { type Json, sameValue } from "../../json/value.js";
import { type FieldUse, REPLY, type Use } from "../../run/uses.js";
import { asText, withoutVolatile } from "../effects/call-effects.js";
import { type ComparableCall, differingKeys } from "./comparable.js";
import { cutListIn, garbleIn, isMadeUp, unescapedIn } from "./damage.js";
import { overwrittenWith } from "./overwritten.js";
import { findPlace, type Place, type Reading, readPlace, wholeOutput } from "./place.js";

export interface Followed {
  field: FieldUse;
  uses: Map<ComparableCall, Use>;
}

export interface FieldCalls {
  path: string;
  /** The calls, valid or not, that differ in this field alone. */
  siblings: ComparableCall[];
  /** Given samples and contract cases, which may differ in any field. */
  written: ComparableCall[];
  /** Some valid calls of the tool, to see whether a left-out field always gets one value. */
  others: ComparableCall[];
  hasControl: boolean;
}

export function followField(calls: FieldCalls): Followed {
  const { path, siblings, written, hasControl } = calls;
  const valid = siblings.filter(({ trace }) => trace.valid);
  const actions = valid.flatMap(({ effects }) => effects.list);
  // The reply is then only the client's error, which may quote the value.
  const isUnreachable = actions.length > 0 && actions.every(({ kind }) => kind === "socket");
  if (isUnreachable)
    return { uses: new Map(), field: { path, use: "not-seen", reason: whyNotSeen(valid, calls) } };
  const place = findPlace(valid, path) ?? stuckFlag(valid, path);
  const firstAlike = new Map<ComparableCall, ComparableCall>();
  const alike = [...groupBy(valid, fingerprint).values()];
  for (const [first, ...rest] of hasControl ? alike : [])
    for (const call of rest) firstAlike.set(call, first);

  const uses = new Map<ComparableCall, Use>();
  for (const call of place ? written : []) uses.set(call, useOf(call, calls, place, false));
  for (const call of siblings) {
    uses.set(call, { ...useOf(call, calls, place, true, valid), sameAs: firstAlike.get(call)?.trace.sample });
  }

  const changed = hasControl ? changedPlaces(alike.map(([first]) => first)) : [];
  // An echo in the reply says less than a change in what is done.
  const isEcho = place?.name === REPLY && changed.some((name) => name !== REPLY);
  if (place && !isEcho) {
    return {
      uses,
      field: { path, use: "forwarded", place: place.name, whenMissing: whenMissing(calls, place) },
    };
  }
  if (changed.length === 0) {
    const reason = whyNotSeen(valid, calls);
    return { uses, field: { path, use: "not-seen", reason, overwrittenWith: overwrittenWith(valid, path) } };
  }
  const [first, second] = changed.length > 1 ? changed.filter((name) => name !== REPLY) : changed;
  return { uses, field: { path, use: "influences", place: second === undefined ? first : undefined } };
}

const fingerprint = ({ steady }: ComparableCall) =>
  [...steady]
    .map((entry) => entry.join("\0"))
    .sort()
    .join("\0");

/** The places in which calls differ. A call that was turned away shows only in the reply. */
function changedPlaces(calls: ComparableCall[]): string[] {
  const acting = calls.filter(({ effects, failed }) => effects.list.length > 0 || !failed);
  const [first, ...rest] = acting;
  const names = rest.flatMap((call) =>
    differingKeys(first as ComparableCall, call).map(
      (key) => (call.outputs.get(key) ?? first?.outputs.get(key))?.place as string,
    ),
  );
  return [...new Set(acting.length < calls.length && calls.length > 1 ? [...names, REPLY] : names)];
}

/** `flag || true` sends true for both values, so only the output's name shows that it is the field's place. */
function stuckFlag(valid: ComparableCall[], path: string): Place | undefined {
  const [on, off] = [true, false].map((flag) => valid.find(({ sent }) => valueAt(sent, path) === flag));
  // A flag that changes anything is used elsewhere, and its namesake is a constant.
  if (on === undefined || off === undefined || differingKeys(on, off).length > 0) return undefined;
  const plain = (name: string) => name.replace(/[^a-z\d]/gi, "").toLowerCase();
  for (const [key, { place, text, effect }] of off.outputs) {
    const isNamesake = plain(place.split(/[ /]/).at(-1) as string) === plain(lastKey(path));
    if (effect && isNamesake && text === "true" && on.outputs.get(key)?.text === "true")
      return wholeOutput(key, place, true);
  }
  return undefined;
}

function useOf(
  call: ComparableCall,
  { path, siblings }: FieldCalls,
  place: Place | undefined,
  isSibling: boolean,
  valid: ComparableCall[] = [],
): Use {
  const reading = place && readPlace(call, path, place, isSibling);
  const isVaried = call.trace.path === path;
  const damage =
    isSibling && call.trace.valid
      ? ((isVaried ? (unescapedIn(call, path) ?? cutListIn(call, path, valid)) : undefined) ??
        garbleIn(call, path, reading, valid))
      : undefined;
  const { effect = reading?.output?.effect, ...facts } = damage ?? {};
  const action = effect && call.trace.effects?.indexOf(effect);
  const isShown = reading && (mayKeep(reading, [call], path) || mayKeep(reading, siblings, path));
  return {
    path,
    place: isShown ? place?.name : undefined,
    value: isShown && reading.value !== undefined ? stringifyExact(reading.value) : undefined,
    action: action === -1 ? undefined : action,
    ...facts,
  };
}

/** Of a header, a file or a reply, only a sample's own value is kept, or else a number or flag that is no header. */
function mayKeep({ value, output }: Reading, calls: ComparableCall[], path: string): boolean {
  if (value === undefined || value === null || !output?.isPrivate) return true;
  if (typeof value !== "string" && typeof value !== "object" && !output.place.startsWith("header"))
    return true;
  return calls.some(({ sent }) => sameValue(valueAt(sent, path), value));
}

/** The one value that every call without the field has at its place. A time or a new id is none. */
function whenMissing({ path, siblings, others }: FieldCalls, place: Place): string | undefined {
  const lacks = ({ trace, sent }: ComparableCall) => trace.valid && valueAt(sent, path) === undefined;
  const omitted = siblings.find(lacks);
  const reading = omitted && readPlace(omitted, path, place, true);
  if (reading?.value === undefined || !mayKeep(reading, siblings, path)) return undefined;
  const text = asText(reading.value);
  if (isMadeUp(text, omitted as ComparableCall, reading)) return undefined;
  const given = siblings.filter(
    (call) => call.trace.valid && valueAt(call.sent, path) && call.outputs.has(place.key),
  );
  if (callsAnotherEndpoint(omitted as ComparableCall, given, place)) return undefined;
  const isSteady = [...siblings, ...others].filter(lacks).every((call) => {
    const value = readPlace(call, path, place, false)?.value;
    return value === undefined || sameValue(value, reading.value);
  });
  return isSteady && withoutVolatile(text, "") === text ? stringifyExact(reading.value as Json) : undefined;
}

/** Whether leaving the field out changes a part of the request that none of its values changes. */
function callsAnotherEndpoint(omitted: ComparableCall, given: ComparableCall[], place: Place): boolean {
  const [first] = given;
  if (first === undefined) return false;
  const action = `${place.key.split(" ", 1)[0]} `;
  // Beside a default in the query or the body, a handler may well set a second one.
  const picksEndpoint = (key: string) => place.name === "path" || /^\d+ (method|host|path)$/.test(key);
  return differingKeys(omitted, first)
    .filter((key) => key !== place.key && key.startsWith(action) && picksEndpoint(key))
    .some((key) => given.every(({ steady }) => steady.get(key) === first.steady.get(key)));
}

function whyNotSeen(valid: ComparableCall[], { path, hasControl }: FieldCalls): FieldUse["reason"] {
  const given = valid.filter(({ sent }) => valueAt(sent, path) !== undefined);
  if (given.length === 0) return "not-run";
  const problem = given.flatMap(({ effects }) => effects.list).find((effect) => effect.problem)?.problem;
  if (problem) return problem;
  if (given.every(({ failed, effects }) => failed && effects.list.length === 0)) return "stopped-early";
  return hasControl && new Set(valid.map(({ trace }) => trace.sent)).size > 1 ? "no-change" : "no-comparison";
}
