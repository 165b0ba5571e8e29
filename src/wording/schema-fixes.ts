// The code that a schema finding shows. It is the same in every language.

import { lastKey } from "../json/pointer.js";
import { getOwn } from "../json/value.js";
import type { Finding } from "../run/types.js";
import type { FindingOf, RuleId } from "./facts.js";

/** One fix, written in zod and in JSON Schema. */
export type Code = readonly [zod: string, jsonSchema: string];

export function withCode(advice: string, [zod, jsonSchema]: Code): string {
  return `${advice}\nzod:          ${zod}\nJSON Schema:  ${jsonSchema}`;
}

const quoted = (text: string) => JSON.stringify(text);
const keyOf = ({ path }: Finding) => quoted(path ? lastKey(path) : "name");
const registeredAs = (name: string): Code => [
  `server.registerTool(${quoted(name)}, { inputSchema: z.object({ … }) }, handler)`,
  `{ "name": ${quoted(name)}, "inputSchema": { … } }`,
];

const CODE = {
  "schema-invalid": () => [
    'z.toJSONSchema(Input, { io: "input" })',
    '{ "type": "object", "properties": { … }, "required": [ … ] }',
  ],
  "ref-unresolved": () => [
    'z.toJSONSchema(Input, { io: "input", reused: "inline" })',
    '{ "$ref": "#/$defs/Item" } … "$defs": { "Item": { … } }',
  ],
  "default-invalid": ({ variant }) =>
    variant === "null"
      ? [
          ".optional()  |  .nullable().default(null)",
          '{ "type": "string" }  |  { "type": ["string", "null"], "default": null }',
        ]
      : ["z.int().min(1).default(20)", '{ "type": "integer", "minimum": 1, "default": 20 }'],
  "default-required": (finding) => [
    'z.toJSONSchema(Input, { io: "input" })',
    `{ "properties": { ${keyOf(finding)}: { …, "default": ${finding.facts?.value ?? 20} } }, "required": [] }`,
  ],
  "root-not-object": () => ["z.object({ value: … })", '{ "type": "object", "properties": { "value": … } }'],
  "header-invalid": () => [
    'region: z.string().meta({ "x-mcp-header": "Region" })',
    '"properties": { "region": { "type": "string", "x-mcp-header": "Region" } }',
  ],
  "name-invalid": ({ facts }) => registeredAs(facts?.suggestion ?? "search_issues"),
  "schema-empty": () => [
    "inputSchema: z.object({ id: z.string() })",
    '{ "type": "object", "properties": { "id": { "type": "string" } } }',
  ],
  "default-contradicts-prose": ({ facts: { value = "20" } = {} }) => [
    `.default(${value}).describe("…")`,
    `"default": ${value}, "description": "…"`,
  ],
  "array-without-items": () => ["z.array(z.string())", '{ "type": "array", "items": { "type": "string" } }'],
  "bound-too-large": () => ["z.int()", `{ "type": "integer", "maximum": ${Number.MAX_SAFE_INTEGER} }`],
  "default-only-in-prose": ({ facts: { stated = "20" } = {} }) => [
    `.default(${stated})`,
    `"default": ${stated}`,
  ],
  "enum-in-prose": ({ facts: { choices = '"asc", "desc"' } = {} }) => [
    `z.enum([${choices}])`,
    `"enum": [${choices}]`,
  ],
  "description-missing": (finding) => [
    `${keyOf(finding)}: ….describe("…")`,
    `${keyOf(finding)}: { …, "description": "…" }`,
  ],
  "format-unexplained": () => [
    '.describe("Day of the event, as YYYY-MM-DD")',
    '"description": "Day of the event, as YYYY-MM-DD"',
  ],
  "id-as-integer": () => [
    "z.string().regex(/^\\d+$/)  |  z.int()",
    `{ "type": "string", "pattern": "^\\\\d+$" }  |  "maximum": ${Number.MAX_SAFE_INTEGER}`,
  ],
  "default-dynamic": () => [
    '.optional().describe("A new id if left out")',
    '{ "type": "string", "description": "A new id if left out" }',
  ],
} satisfies { [Id in RuleId]?: (finding: FindingOf<Id>) => Code };

/** A schema rule's fix: the advice, and below it the rule's code. */
export function fixWithCode(advice: string | ((finding: Finding) => string)) {
  return (finding: Finding) =>
    withCode(
      typeof advice === "string" ? advice : advice(finding),
      CODE[finding.rule as keyof typeof CODE](finding),
    );
}

const FLAT_ROOT: Code = [
  "z.object({ choice: z.union([A, B]) })",
  '{ "type": "object", "properties": { "choice": { "anyOf": [ … ] } } }',
];
const IN_PROSE: Code = ['.refine(check).describe("…")', '"description": "…"'];
const SMALLER: Code = ["Input.pick({ … })", '"properties": { … }'];

/** For keywords that have a plain equivalent. */
const INSTEAD: Record<string, Code> = {
  $schema: ["const { $schema, ...schema } = z.toJSONSchema(Input)", '{ "type": "object", … }'],
  $ref: ['z.toJSONSchema(Input, { reused: "inline" })', '"item": { "type": "object", "properties": { … } }'],
  additionalProperties: [
    'z.toJSONSchema(z.object({ … }), { io: "input" })',
    '{ "type": "object", "properties": { … } }',
  ],
  allOf: ["A.extend(B.shape)", '{ "type": "object", "properties": { …A, …B } }'],
  oneOf: ["z.union([A, B])", '"anyOf": [A, B]'],
  const: ['z.enum(["a"])', '"enum": ["a"]'],
};

/** By kind of restriction. */
export const PROVIDER_CODE = {
  "tool-name": () => registeredAs("search_issues"),
  "field-name": () => ["z.object({ plain_name: … })", '"properties": { "plain_name": … }'],
  "meta-schema": CODE["schema-invalid"],
  "root-keyword": () => FLAT_ROOT,
  "root-keyword-removed": () => FLAT_ROOT,
  keyword: ({ facts }) => getOwn(INSTEAD, facts?.found ?? "") ?? IN_PROSE,
  "unknown-keyword": ({ facts }) => getOwn(INSTEAD, facts?.found ?? "") ?? IN_PROSE,
  "optional-field": (finding) => [".nullable()", `"type": [ …, "null" ] … "required": [${keyOf(finding)}]`],
  "open-object": () => ["z.strictObject({ … })", '"additionalProperties": false'],
  "empty-object": () => [
    "z.array(z.strictObject({ key: z.string(), value: z.string() }))",
    '{ "type": "array", "items": { "properties": { "key": …, "value": … }, … } }',
  ],
  "type-list": () => ["z.string().optional()", '{ "type": "string", "nullable": true }'],
  "enum-member": () => ['z.enum(["1", "2"])', '{ "type": "string", "enum": ["1", "2"] }'],
  format: () => IN_PROSE,
  pattern: () => IN_PROSE,
  tuple: () => [
    "z.object({ x: z.number(), y: z.number() })",
    '{ "type": "object", "properties": { "x": …, "y": … } }',
  ],
  "no-items": CODE["array-without-items"],
  "min-items": () => [".min(1).refine(check)", '"minItems": 1'],
  recursion: () => [
    "z.array(z.strictObject({ id: z.string(), parentId: z.string() }))",
    '{ "type": "array", "items": { "properties": { "id": …, "parentId": … }, … } }',
  ],
  "external-ref": CODE["ref-unresolved"],
  "anyof-siblings": () => [
    "z.union([A, B])",
    '{ "anyOf": [{ "type": "object", … }, { "type": "object", … }] }',
  ],
  "allof-members": () => INSTEAD.allOf as Code,
  size: () => SMALLER,
  "request-size": () => SMALLER,
} satisfies Record<string, (finding: FindingOf<"provider-unsupported">) => Code>;

export type RestrictionKind = keyof typeof PROVIDER_CODE;

/** `explain` asks with no variant, and a stored run may have one that this version lacks. */
export function restrictionKind({ variant = "" }: Finding): RestrictionKind {
  return Object.hasOwn(PROVIDER_CODE, variant) ? (variant as RestrictionKind) : "keyword";
}
