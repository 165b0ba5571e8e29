// Where a tool breaks each kind of restriction. These run on invalid schemas too, so they trust no keyword's type.
import { appendPointer } from "../../../json/pointer.js";
import { isObject, isTooDeep, type Json, jsonType } from "../../../json/value.js";
import { dialectOf } from "../../../schema/dialect.js";
import { keywordFault } from "../../../schema/keywords.js";
import type { Schema, SchemaObject } from "../../../schema/types.js";
import { walkSchema } from "../../../schema/walk.js";
import type { Hit, Subject } from "../../rule.js";
import { hasType, hitAt, hitWithin, isRequired, type Place, placesIn } from "../places.js";
import type { Kind, PatternFeature, Restriction } from "./restriction.js";
import { enumOf, MEASURES, runningTotals } from "./sizes.js";

type Check<K extends Kind> = (restriction: Restriction<K>, subject: Subject) => Hit[];

const PATTERN_FEATURES: Record<PatternFeature, RegExp> = {
  "look-around": /\(\?<?[=!]/,
  "back-reference": /\\[1-9k]/,
  "word-boundary": /\\b/i,
};
/** A character class, or an escape that is none of the above. */
const LITERAL_PART = /\[(?:\\.|[^\]\\])*\]|\\[^1-9kbB]/gs;

const found = (hit: Hit, text: unknown): Hit => Object.assign(hit, { facts: { found: String(text) } });

function where(subject: Subject, breaks: (place: Place) => unknown, keyword?: string): Hit[] {
  return placesIn(subject)
    .filter(breaks)
    .map((place) => hitAt(place, keyword));
}

function keywordsOf(places: Place[], isRefused: (keyword: string) => boolean): Hit[] {
  return places.flatMap((place) =>
    Object.keys(place.node)
      .filter(isRefused)
      .map((keyword) => found(hitAt(place, keyword), keyword)),
  );
}

const rootKeywords = ({ keywords }: { keywords: string[] }, subject: Subject) =>
  keywordsOf(placesIn(subject).slice(0, 1), (keyword) => keywords.includes(keyword));

const fieldNames = ({ node }: Place) => (isObject(node.properties) ? Object.keys(node.properties) : []);

function isReachedBy(keywords: string[], { keyword = "", parent }: Place): boolean {
  return parent === undefined || (keywords.includes(keyword) && isReachedBy(keywords, parent));
}

/** The `$ref`s that close a circle. It keeps its own stack, since a chain of references can be any length. */
function circularRefs(root: Place | undefined): Place[] {
  const circular = new Set<Place>();
  const isOpen = new Map<Place, boolean>();
  const stack: { place: Place; left: Place[] }[] = [];
  function enter(place: Place): void {
    isOpen.set(place, true);
    stack.push({ place, left: place.children.concat(place.target ?? []) });
  }
  if (root) enter(root);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.left.pop();
    if (next === undefined) {
      isOpen.set(top.place, false);
      stack.pop();
    } else if (!isOpen.has(next)) enter(next);
    else if (isOpen.get(next)) circular.add(stack.findLast(({ place }) => place.target)?.place ?? top.place);
  }
  return [...circular];
}

/** Unlike a validator, a meta-schema takes any string as a pattern, and follows no `$ref`. */
function metaSchemaFaults(schema: Json, dialect = dialectOf(schema as Schema)): string[] {
  if (!isObject(schema)) return [""];
  const faults: string[] = [];
  if (dialect === undefined || isTooDeep(schema)) return faults;
  const visit = (node: SchemaObject, at: string) => {
    for (const [keyword, value] of Object.entries(node)) {
      const isPattern = keyword === "pattern" && typeof value === "string";
      if (!isPattern && keywordFault(keyword, value, dialect)) faults.push(appendPointer(at, keyword));
    }
  };
  walkSchema(schema, visit, "", dialect);
  return faults;
}

const CHECKS: { [K in Kind]: Check<K> } = {
  "tool-name": ({ pattern }, { tool }) => (pattern.test(tool.name) ? [] : [found({}, pattern.source)]),
  "field-name": ({ pattern }, subject) =>
    placesIn(subject)
      .slice(0, 1)
      .flatMap(fieldNames)
      .filter((name) => !pattern.test(name))
      .map((name) => found(hitWithin(subject, appendPointer("/properties", name)), pattern.source)),
  "meta-schema": ({ dialect }, subject) =>
    metaSchemaFaults(subject.tool.inputSchema, dialect).map((at) => hitWithin(subject, at)),
  "root-keyword": rootKeywords,
  "root-keyword-removed": (restriction, subject) =>
    rootKeywords(restriction, subject).map((hit) => ({ ...hit, severity: "warning" })),
  keyword: ({ keywords }, subject) => keywordsOf(placesIn(subject), (keyword) => keywords.includes(keyword)),
  "unknown-keyword": ({ known }, subject) =>
    keywordsOf(placesIn(subject), (keyword) => !known.includes(keyword)),
  "optional-field": (_, subject) =>
    where(subject, (place) => place.keyword === "properties" && !isRequired(place)),
  "open-object": (_, subject) =>
    where(subject, ({ node }) => hasType(node, "object") && node.additionalProperties !== false),
  "empty-object": (_, subject) =>
    where(
      subject,
      (place) => place.parent && hasType(place.node, "object") && fieldNames(place).length === 0,
    ).map((hit) => ({ ...hit, severity: "warning" })),
  "type-list": (_, subject) => where(subject, ({ node }) => Array.isArray(node.type), "type"),
  "enum-member": ({ types }, subject) =>
    placesIn(subject).flatMap((place) => {
      const refused = enumOf(place)
        .map(jsonType)
        .find((type) => !types.includes(type));
      return refused ? found(hitAt(place, "enum"), refused) : [];
    }),
  format: ({ known }, subject) =>
    placesIn(subject)
      .filter(
        ({ node }) => hasType(node, "string") && node.format !== undefined && !known.includes(node.format),
      )
      .map((place) => found(hitAt(place, "format"), JSON.stringify(place.node.format))),
  pattern: ({ features }, subject) =>
    placesIn(subject).flatMap((place) => {
      const { pattern } = place.node;
      if (typeof pattern !== "string") return [];
      const syntax = pattern.replace(LITERAL_PART, "_");
      const feature = features.find((each) => PATTERN_FEATURES[each].test(syntax));
      return feature ? found(hitAt(place, "pattern"), feature) : [];
    }),
  tuple: (_, subject) => where(subject, ({ node }) => Array.isArray(node.items), "items"),
  "no-items": ({ visits }, subject) =>
    where(subject, (place) => place.node.type === "array" && !place.node.items && isReachedBy(visits, place)),
  "min-items": ({ max }, subject) =>
    where(
      subject,
      ({ node: { minItems } }) => typeof minItems === "number" && minItems > max,
      "minItems",
    ).map((hit) => found(hit, max)),
  recursion: (_, subject) => circularRefs(placesIn(subject)[0]).map((place) => hitAt(place, "$ref")),
  "external-ref": (_, subject) =>
    where(
      subject,
      ({ node: { $ref }, target }) => typeof $ref === "string" && $ref[0] !== "#" && !target,
      "$ref",
    ),
  "anyof-siblings": (_, subject) =>
    where(subject, ({ node }) => node.anyOf && (node.type ?? node.properties), "anyOf"),
  "allof-members": (_, subject) =>
    where(
      subject,
      ({ node, children }) => {
        const members = children.filter(({ keyword }) => keyword === "allOf").map((member) => member.node);
        if (members.length < 2) return false;
        const conflict = subject.reference?.shapes.of(node).length === 0;
        return conflict || members.some((member) => member.$ref ?? member.anyOf ?? member.allOf);
      },
      "allOf",
    ),
  size: ({ of, max }, subject) => overLimit(of, max, MEASURES[of](placesIn(subject))),
  "request-size": ({ of, max }, subject) => {
    const own = MEASURES[of](placesIn(subject));
    const total = runningTotals(subject.tools, of).get(subject.tool) ?? own;
    // One finding a list, on the tool that takes the total past the limit.
    return total - own > max ? [] : overLimit(of, max, total);
  },
};

function overLimit(of: string, max: number, amount: number): Hit[] {
  return amount > max
    ? [{ schemaPath: "", facts: { found: of, amount: String(amount), max: String(max) } }]
    : [];
}

export function breaches<K extends Kind>(restriction: Restriction<K>, subject: Subject): Hit[] {
  return CHECKS[restriction.kind](restriction, subject);
}
