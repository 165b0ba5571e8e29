// Where a tool breaks each kind of restriction. These run on invalid schemas too, so they trust no keyword's type.
import { appendPointer } from "../../../json/pointer.js";
import { isObject, isTooDeep, type Json, jsonType } from "../../../json/value.js";
import { dialectOf } from "../../../schema/dialect.js";
import { refusedKeywords } from "../../../schema/meta-schema.js";
import type { Schema, SchemaObject } from "../../../schema/types.js";
import { walkSchema } from "../../../schema/walk.js";
import type { HitOf, Subject } from "../../rule.js";
import { hasType, hitAt, hitWithin, isRequired, type Subschema, subschemasOf } from "../subschemas.js";
import type { Kind, PatternFeature, Restriction } from "./restriction.js";
import { enumOf, MEASURES, runningTotals } from "./sizes.js";

type Hit = HitOf<"provider-unsupported">;
type Check<K extends Kind> = (restriction: Restriction<K>, subject: Subject) => Hit[];

const PATTERN_FEATURES: Record<PatternFeature, RegExp> = {
  "look-around": /\(\?<?[=!]/,
  "back-reference": /\\[1-9k]/,
  "word-boundary": /\\b/i,
};
/** A character class, or an escape that is none of the above. */
const LITERAL_PART = /\[(?:\\.|[^\]\\])*\]|\\[^1-9kbB]/gs;

const found = (hit: Hit, text: unknown): Hit => ({ ...hit, facts: { found: String(text) } });

function where(subject: Subject, breaks: (subschema: Subschema) => unknown, keyword?: string): Hit[] {
  return subschemasOf(subject)
    .filter(breaks)
    .map((subschema) => hitAt(subschema, keyword));
}

function keywordsOf(subschemas: Subschema[], isRefused: (keyword: string) => boolean): Hit[] {
  return subschemas.flatMap((subschema) =>
    Object.keys(subschema.node)
      .filter(isRefused)
      .map((keyword) => found(hitAt(subschema, keyword), keyword)),
  );
}

const rootKeywords = ({ keywords }: { keywords: string[] }, subject: Subject) =>
  keywordsOf(subschemasOf(subject).slice(0, 1), (keyword) => keywords.includes(keyword));

const fieldNames = ({ node }: Subschema) => (isObject(node.properties) ? Object.keys(node.properties) : []);

function isReachedBy(keywords: string[], { keyword = "", parent }: Subschema): boolean {
  return parent === undefined || (keywords.includes(keyword) && isReachedBy(keywords, parent));
}

/** The `$ref`s that close a circle. It keeps its own stack, since a chain of references can be any length. */
function circularRefs(root: Subschema | undefined): Subschema[] {
  const circular = new Set<Subschema>();
  const isOpen = new Map<Subschema, boolean>();
  const stack: { subschema: Subschema; left: Subschema[] }[] = [];
  function enter(subschema: Subschema): void {
    isOpen.set(subschema, true);
    stack.push({ subschema, left: subschema.children.concat(subschema.target ?? []) });
  }
  if (root) enter(root);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.left.pop();
    if (next === undefined) {
      isOpen.set(top.subschema, false);
      stack.pop();
    } else if (!isOpen.has(next)) enter(next);
    else if (isOpen.get(next))
      circular.add(stack.findLast(({ subschema }) => subschema.target)?.subschema ?? top.subschema);
  }
  return [...circular];
}

/** Unlike a validator, a meta-schema takes any string as a pattern, and follows no `$ref`. */
function metaSchemaFaults(schema: Json, dialect = dialectOf(schema as Schema)): string[] {
  if (!isObject(schema)) return [""];
  const faults: string[] = [];
  if (dialect === undefined || isTooDeep(schema)) return faults;
  const visit = (node: SchemaObject, at: string) => {
    for (const keyword of refusedKeywords(node, dialect).keys()) faults.push(appendPointer(at, keyword));
  };
  walkSchema(schema, visit, "", dialect);
  return faults;
}

const CHECKS: { [K in Kind]: Check<K> } = {
  "tool-name": ({ pattern }, { tool }) => (pattern.test(tool.name) ? [] : [found({}, pattern.source)]),
  "field-name": ({ pattern }, subject) =>
    subschemasOf(subject)
      .slice(0, 1)
      .flatMap(fieldNames)
      .filter((name) => !pattern.test(name))
      .map((name) => found(hitWithin(subject, appendPointer("/properties", name)), pattern.source)),
  "meta-schema": ({ dialect }, subject) =>
    metaSchemaFaults(subject.tool.inputSchema, dialect).map((at) => hitWithin(subject, at)),
  "root-keyword": rootKeywords,
  "root-keyword-removed": (restriction, subject) =>
    rootKeywords(restriction, subject).map((hit) => ({ ...hit, severity: "warning" })),
  keyword: ({ keywords }, subject) =>
    keywordsOf(subschemasOf(subject), (keyword) => keywords.includes(keyword)),
  "unknown-keyword": ({ known }, subject) =>
    keywordsOf(subschemasOf(subject), (keyword) => !known.includes(keyword)),
  "optional-field": (_, subject) =>
    where(subject, (subschema) => subschema.keyword === "properties" && !isRequired(subschema)),
  "open-object": (_, subject) =>
    where(subject, ({ node }) => hasType(node, "object") && node.additionalProperties !== false),
  "empty-object": (_, subject) =>
    where(
      subject,
      (subschema) =>
        subschema.parent && hasType(subschema.node, "object") && fieldNames(subschema).length === 0,
    ).map((hit) => ({ ...hit, severity: "warning" })),
  "type-list": (_, subject) => where(subject, ({ node }) => Array.isArray(node.type), "type"),
  "enum-member": ({ types }, subject) =>
    subschemasOf(subject).flatMap((subschema) => {
      const refused = enumOf(subschema)
        .map(jsonType)
        .find((type) => !types.includes(type));
      return refused ? found(hitAt(subschema, "enum"), refused) : [];
    }),
  format: ({ known }, subject) =>
    subschemasOf(subject)
      .filter(
        ({ node }) => hasType(node, "string") && node.format !== undefined && !known.includes(node.format),
      )
      .map((subschema) => found(hitAt(subschema, "format"), JSON.stringify(subschema.node.format))),
  pattern: ({ features }, subject) =>
    subschemasOf(subject).flatMap((subschema) => {
      const { pattern } = subschema.node;
      if (typeof pattern !== "string") return [];
      const syntax = pattern.replace(LITERAL_PART, "_");
      const feature = features.find((each) => PATTERN_FEATURES[each].test(syntax));
      return feature ? found(hitAt(subschema, "pattern"), feature) : [];
    }),
  tuple: (_, subject) => where(subject, ({ node }) => Array.isArray(node.items), "items"),
  "no-items": ({ visits }, subject) =>
    where(
      subject,
      (subschema) =>
        subschema.node.type === "array" && !subschema.node.items && isReachedBy(visits, subschema),
    ),
  "min-items": ({ max }, subject) =>
    where(
      subject,
      ({ node: { minItems } }) => typeof minItems === "number" && minItems > max,
      "minItems",
    ).map((hit) => found(hit, max)),
  recursion: (_, subject) =>
    circularRefs(subschemasOf(subject)[0]).map((subschema) => hitAt(subschema, "$ref")),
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
  size: ({ of, max }, subject) => overLimit(of, max, MEASURES[of](subschemasOf(subject))),
  "request-size": ({ of, max }, subject) => {
    const own = MEASURES[of](subschemasOf(subject));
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
