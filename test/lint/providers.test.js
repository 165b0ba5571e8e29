import { expect, test } from "vitest";
import { PROFILES } from "../../src/rules/schema/profiles.ts";
import { lint, lintAll, object } from "./support.js";

const text = { type: "string" };
const closed = (properties, more) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...more });
const nested = (levels) => closed({ a: levels === 1 ? text : nested(levels - 1) });
const strings = (length, width = 1) => Array.from({ length }, (_, n) => String(n).padStart(width, "x"));
const ref = (name) => ({ $ref: `#/$defs/${name}` });

const objections = (profile, schema, name = "tool") =>
  lint("provider-unsupported", schema, { profiles: [profile], name }).map(
    ({ severity, variant, schemaPath }) => `${severity} ${variant} ${schemaPath ?? ""}`.trim(),
  );

test.each([
  ["openai-strict", closed({ a: { type: ["string", "null"], pattern: "^\\(?=[(?!]$", format: "uuid" } }), []],
  ["openai-strict", closed({}, { anyOf: [closed({})] }), ["error root-keyword /anyOf"]],
  ["openai-strict", object({ a: text }), ["error optional-field /properties/a", "error open-object"]],
  ["openai-strict", closed({ a: { not: text } }), ["error keyword /properties/a/not"]],
  ["openai-strict", closed({ not: { anyOf: [text], minLength: 1, default: "a" } }), []],
  ["openai-strict", closed({ a: { ...text, format: "uri" } }), ["error format /properties/a/format"]],
  [
    "openai-strict",
    closed({ a: { ...text, pattern: "^(?!-)[a-z-]+$" } }),
    ["warning pattern /properties/a/pattern"],
  ],
  ["openai-strict", nested(10), []],
  ["openai-strict", nested(11), ["error size"]],
  ["openai-strict", closed({ a: { enum: strings(1000) } }), []],
  ["openai-strict", closed({ a: { enum: strings(1001) } }), ["error size"]],
  ["openai-strict", closed({ a: { enum: strings(250, 70) } }), []],
  ["openai-strict", closed({ a: { enum: strings(251, 70) } }), ["error size"]],
  [
    "anthropic",
    object(
      { a: { oneOf: [object({ "a b": text })] } },
      { $schema: "http://json-schema.org/draft-07/schema#" },
    ),
    [],
  ],
  ["anthropic", object({ a: text }, { oneOf: [{ required: ["a"] }] }), ["error root-keyword /oneOf"]],
  ["anthropic", object({ "filter[name]": text }), ["error field-name /properties/filter[name]"]],
  ["anthropic", object({ a: { type: "text" } }), ["error meta-schema /properties/a/type"]],
  [
    "anthropic",
    object({ a: { type: "array", items: [text] } }, { $schema: "http://json-schema.org/draft-07/schema#" }),
    ["warning tuple /properties/a/items"],
  ],
  [
    "anthropic-strict",
    closed({ a: ref("A"), b: ref("A"), c: { ...text, format: "uri" } }, { $defs: { A: text } }),
    [],
  ],
  [
    "anthropic-strict",
    closed({ a: { type: "integer", minimum: 1 } }),
    ["error keyword /properties/a/minimum"],
  ],
  [
    "anthropic-strict",
    closed({ a: { type: "array", items: text, minItems: 2 } }),
    ["error min-items /properties/a/minItems"],
  ],
  ["anthropic-strict", closed({ a: closed({}) }), ["warning empty-object /properties/a"]],
  [
    "anthropic-strict",
    closed({ a: { ...text, pattern: "\\bword" } }),
    ["error pattern /properties/a/pattern"],
  ],
  ["anthropic-strict", closed({ a: { ...text, pattern: "\\\\bin" } }), []],
  ["anthropic-strict", closed({ a: { enum: [[1]] } }), ["error enum-member /properties/a/enum"]],
  [
    "anthropic-strict",
    closed({ a: { ...text, anyOf: [{ const: "a" }] } }),
    ["error anyof-siblings /properties/a/anyOf"],
  ],
  [
    "anthropic-strict",
    closed({ a: { allOf: [text, { type: "integer" }] } }),
    ["error allof-members /properties/a/allOf"],
  ],
  [
    "anthropic-strict",
    closed({ a: ref("A") }, { $defs: { A: closed({ next: ref("A") }) } }),
    ["error recursion /$defs/A/properties/next/$ref"],
  ],
  [
    "anthropic-strict",
    closed({ a: { $ref: "https://example.invalid/a" } }),
    ["error external-ref /properties/a/$ref"],
  ],
  ["gemini", object({ a: { type: "integer", minimum: 1, default: 1 }, b: { ...text, format: "uri" } }), []],
  ["gemini", closed({ a: text }), ["warning unknown-keyword /additionalProperties"]],
  [
    "gemini",
    object({ a: { type: "integer", exclusiveMinimum: 0 } }),
    ["warning unknown-keyword /properties/a/exclusiveMinimum"],
  ],
  ["gemini", object({ a: { type: ["string", "null"] } }), ["error type-list /properties/a/type"]],
  ["gemini", object({ a: { type: "integer", enum: [1] } }), ["error enum-member /properties/a/enum"]],
  ["gemini", object({ "dry-run": text }), ["error field-name /properties/dry-run"]],
  ["vscode", object({ a: { type: "array", prefixItems: [text] } }), ["error no-items /properties/a"]],
  ["vscode", object({ a: { type: "array", items: [text] } }), []],
  [
    "vscode",
    object(
      { a: { minimum: 0, exclusiveMinimum: true } },
      { $schema: "http://json-schema.org/draft-04/schema#" },
    ),
    ["error meta-schema /properties/a/exclusiveMinimum"],
  ],
  ["vscode", object({ a: ref("A") }, { $defs: { A: { type: "array" } } }), []],
  ["vscode", object({}, { anyOf: [object({})] }), ["warning root-keyword-removed /anyOf"]],
])("%s, case %#", (profile, schema, expected) => {
  expect(objections(profile, schema)).toEqual(expected);
});

test("a tool's name", () => {
  expect(objections("gemini", object({}), "3d_render")).toEqual(["error tool-name"]);
});

test("profiles are off unless named, and each gets its own finding", () => {
  const schema = closed({}, { anyOf: [closed({})] });
  expect(lint("provider-unsupported", schema)).toEqual([]);
  const found = lint("provider-unsupported", schema, { profiles: ["openai-strict", "anthropic"] });
  expect(found.map(({ layer }) => layer)).toEqual(["openai-strict", "anthropic"]);
});

test("each limit on a request is reported once, on the tool that passes it", () => {
  const inputSchema = closed({ a: text, b: text, c: text, d: text, e: text }, { required: [] });
  const tools = strings(30).map((n) => ({ name: `t${n}`, inputSchema }));
  const found = lintAll(tools, { profiles: ["anthropic-strict"] }).filter(({ layer }) => layer);
  expect(found).toMatchObject([
    { tool: "t4", facts: { found: "optional-fields", amount: "25", max: "24" } },
    { tool: "t20", facts: { found: "tools", amount: "21", max: "20" } },
  ]);
});

test("two limits that one tool passes are two findings", () => {
  const fields = Object.fromEntries(strings(25).map((n) => [`f${n}`, { type: ["string", "null"] }]));
  const found = lint("provider-unsupported", closed(fields, { required: [] }), {
    profiles: ["anthropic-strict"],
  });
  expect(found.map(({ facts }) => facts.found)).toEqual(["optional-fields", "union-fields"]);
});

test("every restriction names its source and date", () => {
  for (const { source, date } of Object.values(PROFILES).flat()) {
    expect(source).toMatch(/^(https:\/\/|[@\w/-]+ \d)/);
    expect(date).toMatch(/^\d{4}-\d\d-\d\d$/);
  }
});
