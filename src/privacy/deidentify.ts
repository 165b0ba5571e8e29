// Takes the values out of a trace. What is kept is built here from the schema's words and fixed ones alone.
import { nearestName } from "../json/nearest.js";
import { appendPointer, memberOf, splitPointer, valueAt } from "../json/pointer.js";
import { tagOf } from "../json/tagged.js";
import { getOwn, isObject, type Json, jsonType } from "../json/value.js";
import type { Trace } from "../run/types.js";
import { receivedValue, sentValue } from "../run/values.js";
import type { Reference } from "../schema/reference.js";
import { itemSchema, memberSchema, type Shape, Shapes } from "../schema/shapes.js";
import type { Schema } from "../schema/types.js";

export type RecordedCall = Pick<
  Trace,
  "tool" | "valid" | "formatValid" | "outcome" | "evidence" | "reply" | "steps" | "changes" | "issues"
>;

/** Stands for a name that the server did not list. */
export const UNLISTED = "?";
/** Stands for an array index or the key of a map. */
const ANY_MEMBER = "*";
/** A caller can spell a tag too, so only these are believed. */
const KNOWN_TAGS = new Set(["Date", "Set", "Map", "URL", "RegExp", "Uint8Array"]);
const MAX_ENTRIES = 100;

const NO_SCHEMA = new Shapes(true);

export function deidentify(trace: Trace, reference: Reference | undefined): RecordedCall {
  const { tool, valid, formatValid, outcome, evidence, reply } = trace;
  const shapes = reference?.shapes ?? NO_SCHEMA;
  const sent = sentValue(trace.made);
  const received = trace.changes.length > 0 && trace.received ? receivedValue(trace.received) : undefined;

  const broken =
    valid === false || formatValid === false ? (reference?.issues(sent, { formats: true }) ?? []) : [];
  const unknown = unknownKeys(shapes, [shapes.root], sent, "").map((path) => ({
    path,
    keyword: "additionalProperties",
  }));
  const issues = [...broken, ...unknown].slice(0, MAX_ENTRIES).map(({ path, keyword }) => ({
    path: safePath(shapes, path, sent),
    keyword,
    type: typeOf(valueAt(sent, path)),
  }));
  const changes = trace.changes.slice(0, MAX_ENTRIES).map(({ path, kind, layer, cause, before, after }) => ({
    path: safePath(shapes, path, before === undefined ? received : sent),
    kind,
    layer,
    cause,
    types: { before: before && typeOf(valueAt(sent, path)), after: after && typeOf(valueAt(received, path)) },
  }));
  const steps = trace.steps.map(({ layer, stage, verdict }) => ({ layer, stage, verdict }));
  return {
    tool,
    valid,
    formatValid,
    outcome,
    evidence,
    reply,
    steps,
    changes: distinct(changes),
    issues: issues.length > 0 ? distinct(issues) : undefined,
  };
}

function typeOf(value: Json | undefined): string | undefined {
  const tag = tagOf(value) ?? "";
  return KNOWN_TAGS.has(tag) ? tag : value === undefined ? undefined : jsonType(value);
}

/** The items of one array make the same entry. */
function distinct<Entry>(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
}

function schemasBelow(parents: Shape[], container: Json | undefined, key: string): Schema[] {
  const below = parents.map((parent) =>
    Array.isArray(container) ? itemSchema(parent, Number(key)) : memberSchema(parent, key),
  );
  return [...new Set(below)].filter((schema) => schema !== undefined);
}

/** The pointer with only listed names left in it. An unknown key ends it, as "?" and the name it was near to. */
function safePath(shapes: Shapes, pointer: string, value: Json | undefined): string {
  let [path, container, schemas] = ["", value, [shapes.root]];
  for (const key of splitPointer(pointer)) {
    const parents = schemas.flatMap((schema) => shapes.of(schema));
    const isListed = parents.some(
      (parent) => getOwn(parent.properties, key) !== undefined || parent.required?.includes(key),
    );
    schemas = schemasBelow(parents, container, key);
    if (!isListed && schemas.length === 0) {
      const listed = parents.flatMap((parent) => Object.keys(parent.properties ?? {}));
      return appendPointer(path, UNLISTED + (nearestName(key, listed) ?? ""));
    }
    path = appendPointer(path, isListed ? key : ANY_MEMBER);
    container = memberOf(container, key);
  }
  return path;
}

/** An open schema allows a misspelled key, yet it is the mistake that does most harm. A free-form object has none. */
function unknownKeys(shapes: Shapes, schemas: Schema[], value: Json, path: string): string[] {
  if (!isObject(value) && !Array.isArray(value)) return [];
  const parents = schemas.flatMap((schema) => shapes.of(schema));
  const listsKeys = parents.some((parent) => parent.properties !== undefined);
  return Object.entries(value).flatMap(([key, member]) => {
    const below = schemasBelow(parents, value, key);
    if (below.length === 0) return listsKeys ? appendPointer(path, key) : [];
    return typeof member === "object" ? unknownKeys(shapes, below, member, appendPointer(path, key)) : [];
  });
}
