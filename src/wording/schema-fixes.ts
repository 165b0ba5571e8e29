// The code that a schema finding shows. It is the same in every language.
import { lastKey } from "../json/pointer.js";
import type { Finding } from "../run/types.js";

/** One fix, written in zod and in JSON Schema. */
export type Code = readonly [zod: string, jsonSchema: string];

export function withCode(advice: string, [zod, jsonSchema]: Code): string {
  return `${advice}\nzod:          ${zod}\nJSON Schema:  ${jsonSchema}`;
}

const quoted = (text: string) => JSON.stringify(text);
const keyOf = ({ path }: Finding) => quoted(path ? lastKey(path) : "name");

export const CODE = {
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
  "name-invalid": ({ facts }) => {
    const name = quoted(facts?.suggestion ?? "search_issues");
    return [
      `server.registerTool(${name}, { inputSchema: z.object({ … }) }, handler)`,
      `{ "name": ${name}, "inputSchema": { … } }`,
    ];
  },
  "schema-empty": () => [
    "inputSchema: z.object({ id: z.string() })",
    '{ "type": "object", "properties": { "id": { "type": "string" } } }',
  ],
  "default-contradicts-prose": ({ facts: { value = "20" } = {} }) => [
    `.default(${value}).describe("…")`,
    `"default": ${value}, "description": "…"`,
  ],
  "array-without-items": () => ["z.array(z.string())", '{ "type": "array", "items": { "type": "string" } }'],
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
} satisfies Record<string, (finding: Finding) => Code>;
