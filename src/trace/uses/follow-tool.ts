// From one tool's calls to the use of each of its fields. Replies are compared here, and go no further.
import { groupBy } from "../../common/group.js";
import { appendPointer, lastKey, parentPointer, valueAt } from "../../json/pointer.js";
import { isObject } from "../../json/value.js";
import type { Trace } from "../../run/types.js";
import { type FieldUse, REPLY, type Use } from "../../run/uses.js";
import { fieldAt } from "../../schema/fields.js";
import type { Reference } from "../../schema/reference.js";
import { areMisattributed } from "../effects/main-work.js";
import { Siblings } from "../effects/siblings.js";
import { type ComparableCall, comparable, type RanCall } from "./comparable.js";
import { type Followed, followField } from "./follow-field.js";

export interface ToolUses {
  fields: FieldUse[];
  /** Keys that the handler looked for in every valid call, and that the schema lacks. */
  undeclared: string[];
  /** What each trace that has any gains. */
  uses: Map<Trace, Use[]>;
}

/** Each branch of a union has siblings of its own. */
const MAX_BRANCHES = 8;
const MAX_OTHERS = 30;
const STRENGTH: FieldUse["use"][] = ["not-seen", "influences", "forwarded"];

/** `traces` are all of the tool's direct traces, and `ran` those whose handler was allowed to run. */
export function followTool(traces: Trace[], ran: RanCall[], reference: Reference): ToolUses {
  const answered = ran.filter(
    ({ trace }) => trace.reply && (trace.outcome === "handled" || trace.outcome === "error"),
  );
  const { calls, hasControl } = comparable(answered);
  const paths = pathsOf(traces, reference);
  const uses = new Map<Trace, Use[]>();
  const valid = calls.filter(({ trace }) => trace.valid);
  if (areMisattributed(valid.filter(({ effects }) => effects.list.length > 0))) {
    return {
      fields: paths.map((path) => ({ path, use: "not-seen", reason: "calls-mixed" })),
      undeclared: [],
      uses,
    };
  }

  // A principal may rightly be treated differently.
  const siblings = new Siblings(
    calls.filter(({ trace }) => trace.principal === calls[0]?.trace.principal),
    // Only an unknown key gives a free-form object any content.
    ({ path = "", scenario }) => (scenario === "unknown-key" ? parentPointer(path) : path),
  );
  const written = calls.filter(({ trace }) => trace.origin !== "generated");
  const others = valid.filter((_, index) => index % Math.ceil(valid.length / MAX_OTHERS) === 0);
  const fields = paths.map((path) => {
    const groups = siblings
      .groupsAt(path)
      .filter((group) => group.some(({ sent }) => valueAt(sent, path) !== undefined));
    const branches = (groups.length > 0 ? groups : [[]])
      .toSorted((a, b) => b.length - a.length)
      .slice(0, MAX_BRANCHES)
      .map((group) => followField({ path, siblings: group, written, others, hasControl }));
    const best = branches.reduce((a, b) => (strength(b.field) > strength(a.field) ? b : a)) as Followed;
    for (const [{ trace }, use] of best.uses) {
      const isCompared = trace.valid && best.field.use !== "not-seen";
      if (!isCompared && (use.place ?? use.garbled ?? use.unescaped ?? use.itemsKept) === undefined) continue;
      if (!uses.get(trace)?.push(use)) uses.set(trace, [use]);
    }
    return best.field;
  });
  return {
    fields: withIgnored(withMembers(fields), valid),
    undeclared: undeclaredKeys(valid, reference),
    uses,
  };
}

const strength = ({ use, place }: FieldUse) =>
  STRENGTH.indexOf(use) + (use !== "not-seen" && place !== REPLY ? 2 : 0);

/** The schema's own fields, and those inside them that a sample varied, each after its parent. */
function pathsOf(traces: Trace[], { shapes }: Reference): string[] {
  const top = shapes.of(shapes.root).flatMap(({ properties = {} }) => Object.keys(properties));
  const varied = traces.flatMap(({ path, scenario }) =>
    path && scenario !== "unknown-key" && scenario !== "misspelled" ? withAncestors(path) : [],
  );
  const children = groupBy(new Set([...top.map((key) => appendPointer("", key)), ...varied]), parentPointer);
  const below = (parent: string): string[] =>
    (children.get(parent) ?? []).flatMap((path) => [path, ...below(path)]);
  return below("");
}

const withAncestors = (path: string): string[] =>
  path === "" ? [] : [...withAncestors(parentPointer(path)), path];

/** An object or a list is used as far as its members are. */
function withMembers(fields: FieldUse[]): FieldUse[] {
  const members = new Map<string, FieldUse[]>();
  const result = fields.toReversed().map((own) => {
    const inner = members.get(own.path) ?? [];
    const best = inner.reduce((a, b) => (strength(b) > strength(a) ? b : a), own);
    const places = inner.flatMap(({ use, place }) => (use === best.use && place ? [place] : []));
    const field = best === own ? own : { path: own.path, use: best.use, place: sharedStart(places) };
    const parent = parentPointer(own.path);
    if (!members.get(parent)?.push(field)) members.set(parent, [field]);
    return field;
  });
  return result.reverse();
}

/** "body user" for "body user/name" and "body user/age", and "body tags" for "body tags/0". */
function sharedStart(places: string[]): string | undefined {
  const [first = [], ...rest] = places.map((place) => place.replace(/\/0$/, "").split(/(?=[ /])/));
  const end = first.findIndex((part, index) => rest.some((parts) => parts[index] !== part));
  return first.slice(0, end < 0 ? undefined : end).join("") || undefined;
}

const readsOf = ({ events }: ComparableCall) => events.find((event) => event.type === "reads");

/** That nothing changed is not enough: the tap must also have shown that the handler's code has no use of it. */
function withIgnored(fields: FieldUse[], valid: ComparableCall[]): FieldUse[] {
  const unused = new Set(valid.flatMap((call) => readsOf(call)?.unused ?? []));
  const ignored = new Set<string>();
  return fields.map((field) => {
    const { path, use } = field;
    if (use !== "not-seen" || !(unused.has(path) || ignored.has(parentPointer(path)))) return field;
    ignored.add(path);
    return { path, use: "ignored", overwrittenWith: field.overwrittenWith };
  });
}

/** A key that is looked for only when some field is left out is that field's alias. */
function undeclaredKeys(valid: ComparableCall[], { shapes }: Reference): string[] {
  const working = valid.filter((call) => readsOf(call) && (!call.failed || call.effects.list.length > 0));
  const sought = groupBy(
    working.flatMap((call) => [...new Set(readsOf(call)?.absent)].map((path) => ({ path, call }))),
    ({ path }) => path,
  );
  return [...sought].flatMap(([path, seen]) => {
    const { shapes: own, parents } = fieldAt(shapes, path, undefined);
    const isListed =
      own.some((shape) => Object.keys(shape).length > 0) ||
      parents.some(({ properties = {} }) => Object.hasOwn(properties, lastKey(path)));
    const isInRecord =
      parentPointer(path) === "" || parents.some(({ properties }) => properties !== undefined);
    const couldHave = working.filter(
      ({ sent }) => isObject(valueAt(sent, parentPointer(path))) && valueAt(sent, path) === undefined,
    );
    return !isListed && isInRecord && seen.length >= couldHave.length ? [path] : [];
  });
}
