// What a handler did with a sample, cut down to what is the same in every run. The baseline and `diff` compare it.
import { groupBy } from "../common/group.js";
import { valueAt } from "../json/pointer.js";
import { parseExact, stringifyExact } from "../json/text.js";
import { getOwn, type Json, sameValue } from "../json/value.js";
import { hasRandomPart } from "../privacy/random-text.js";
import { MASK } from "../privacy/secrets.js";
import { DIRECT, type Run, type Tool, type Trace } from "../run/types.js";
import { REPLY, type Use } from "../run/uses.js";
import { sentValue } from "../run/values.js";
import { DYNAMIC, steadyValue } from "./behaviour.js";
import { asText, withoutVolatile } from "./effects/call-effects.js";
import { outlineOf, sameOutline, wordsIn } from "./effects/outline.js";

/** Both are absent where the handler was not seen to run. */
export interface Outgoing {
  /** By the field's pointer. */
  uses?: Record<string, SteadyUse>;
  /** The outline of each kind of action, sorted. */
  actions?: string[];
}

/** Without `value`, nothing went to the place. Without `place`, the field is ignored. */
export interface SteadyUse {
  place?: string;
  value?: Json;
}

/** Each side reads the same in any language, and is empty where nothing went out. */
export interface OutgoingChange {
  aspect: "use" | "actions";
  path?: string;
  before: string;
  after: string;
}

const DATE = /\d{4}[-/]\d\d[-/]\d\d/;

/** Reads what went out in any trace of the run. */
export function outgoingIn({ tools, traces }: Pick<Run, "tools" | "traces">): (trace: Trace) => Outgoing {
  const byTool = groupBy(
    traces.filter(({ via }) => via === DIRECT),
    (trace) => trace.tool,
  );
  const readers = new Map(
    tools.map((tool) => [tool.name, outgoingReader(tool, byTool.get(tool.name) ?? [])]),
  );
  return (trace) => readers.get(trace.tool)?.(trace) ?? {};
}

function outgoingReader(tool: Tool, traces: Trace[]): (trace: Trace) => Outgoing {
  const { fields } = tool;
  if (fields === undefined || fields.some(({ reason }) => reason === "calls-mixed")) return () => ({});
  const wasRun = ({ mode = tool.mode, outcome, reply, effects = [] }: Trace) =>
    mode === "sandbox" &&
    outcome === "handled" &&
    reply !== undefined &&
    !effects.some((each) => each.problem);
  const ran = traces.filter(wasRun);
  const outlinesOf = outliner(ran);
  const unsteady = new Set(
    ran
      .flatMap((trace) => (trace.valid ? (trace.uses ?? []) : []).filter((use) => isFilledIn(trace, use)))
      .map(({ path }) => path),
  );
  for (const { path, whenMissing } of fields) if (whenMissing !== undefined) unsteady.delete(path);
  const ignored = fields.filter(({ use }) => use === "ignored").map(({ path }) => path);

  return (trace) => {
    if (!wasRun(trace)) return {};
    const sent = steadyValue(sentValue(trace.sent), tool);
    const placed = (trace.uses ?? []).flatMap(({ path, place, value }): [string, SteadyUse][] => {
      if (place === undefined) return [];
      if (value === undefined) return [[path, { place }]];
      const [own, out] = [valueAt(sent, path), parseExact(value)];
      const isOwn = own !== undefined && asText(own) === asText(out);
      const varies = !isOwn && (own === DYNAMIC || unsteady.has(path) || looksNew(asText(out), trace));
      return [[path, { place, value: varies ? DYNAMIC : out }]];
    });
    const unused = ignored.filter((path) => trace.path === undefined || trace.path === path);
    const uses = [...placed, ...unused.map((path): [string, SteadyUse] => [path, {}])];
    return { uses: uses.length > 0 ? Object.fromEntries(uses) : undefined, actions: outlinesOf(trace) };
  };
}

const isFilledIn = ({ sent }: Trace, { path, value }: Use) =>
  value !== undefined && valueAt(sentValue(sent), path) === undefined;

/** A time or an id. The masker hides some random ids and not others, so a mask counts as one. */
function looksNew(text: string, { sent = "" }: Trace): boolean {
  if (sent.includes(text)) return false;
  return withoutVolatile(text, "") !== text || DATE.test(text) || hasRandomPart(text) || text.includes(MASK);
}

function outliner(traces: Trace[]): (trace: Trace) => string[] {
  // A word that only one call has may be random, like a temporary name.
  const callsWith = groupBy(
    traces.flatMap((trace) => [...new Set((trace.effects ?? []).flatMap(wordsIn))]),
    (word) => word,
  );
  const isSteady = (word: string) => (callsWith.get(word)?.length ?? 0) > 1;
  const outlinesOf = (trace: Trace) => [
    ...new Set((trace.effects ?? []).map((each) => outlineOf(each, isSteady))),
  ];

  // Whichever tool is called first signs in, or makes a folder, for all the others.
  const byCaller = groupBy(
    traces.filter((trace) => trace.effects),
    ({ principal }) => principal,
  );
  const first = [...byCaller.values()].map(([trace]) => trace);
  const later = new Set(traces.filter((trace) => !first.includes(trace)).flatMap(outlinesOf));
  return (trace) =>
    outlinesOf(trace)
      .filter((outline) => later.has(outline) || !first.some(({ sample }) => sample === trace.sample))
      .sort();
}

/** What either did not see is no difference. A changed use explains a changed action, so only that is given. */
export function outgoingChanges(before: Outgoing, after: Outgoing): OutgoingChange[] {
  const uses = Object.entries(before.uses ?? {}).flatMap(([path, was]): OutgoingChange[] => {
    const is = getOwn(after.uses, path);
    return is && !sameUse(was, is) ? [{ aspect: "use", path, before: useText(was), after: useText(is) }] : [];
  });
  const { actions: was } = before;
  const { actions: is } = after;
  if (uses.length > 0 || was === undefined || is === undefined) return uses;
  const lacks = (all: string[]) => (outline: string) => !all.some((each) => sameOutline(each, outline));
  if (!was.some(lacks(is)) && !is.some(lacks(was))) return [];
  return [{ aspect: "actions", before: was.join("; "), after: is.join("; ") }];
}

/** How many of `seen`'s uses `other` lacks, and so can't be compared. */
export function usesUnseen(seen: Outgoing, other: Outgoing): number {
  return Object.keys(seen.uses ?? {}).filter((path) => !getOwn(other.uses, path)).length;
}

function sameUse(a: SteadyUse, b: SteadyUse): boolean {
  if ((a.place === undefined) !== (b.place === undefined)) return false;
  // A value shows in the reply alone where the handler got no further, so that is no other place.
  if (a.place !== b.place) return [a.place, b.place].includes(REPLY);
  const bothHaveValues = a.value !== undefined && b.value !== undefined;
  return sameValue(a.value, b.value) || (bothHaveValues && [a.value, b.value].includes(DYNAMIC));
}

function useText({ place, value }: SteadyUse): string {
  return value === undefined ? "" : `${place} = ${stringifyExact(value)}`;
}
