import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { PROFILE_NAMES } from "../../src/rules/schema/profiles.ts";
import { ruleText } from "../../src/wording/wording.ts";
import { lint, lintAll, object, places } from "./support.js";

const text = { type: "string", description: "Some text" };

test("a careful zod schema gets no finding", () => {
  const input = z.strictObject({
    title: z.string().min(1).describe("What the event is called"),
    date: z
      .string()
      .regex(/^\d{4}-\d{2}-\d{2}$/)
      .describe("The day, as YYYY-MM-DD"),
    attendees: z.array(z.email()).default([]).describe("Who is invited"),
    roomId: z.int().describe("Where it is held"),
    limit: z.int().min(1).max(50).default(20).describe("Seats (default: 20)"),
    place: z.tuple([z.number(), z.number()]).describe("Latitude and longitude"),
    style: z
      .strictObject({ bold: z.boolean().default(false).describe("In bold") })
      .prefault({})
      .describe("How it looks"),
  });
  for (const target of ["draft-7", "draft-2020-12"]) {
    expect(lintAll([{ inputSchema: z.toJSONSchema(input, { io: "input", target }) }])).toEqual([]);
  }
});

describe("a finding's place", () => {
  test("an invalid keyword", () => {
    expect(places(lint("schema-invalid", object({ "a/b": { type: "text" } })))).toEqual([
      ["/properties/a~1b/type", "/a~1b"],
    ]);
  });

  test("a $ref that leads nowhere, or elsewhere", () => {
    const found = lint(
      "ref-unresolved",
      object({ a: { $ref: "#/$defs/A" }, b: { $ref: "https://example.invalid/b" } }),
    );
    expect(found.map(({ schemaPath, path, variant }) => [schemaPath, path, variant])).toEqual([
      ["/properties/a/$ref", "/a", "local"],
      ["/properties/b/$ref", "/b", "external"],
    ]);
  });

  test("a shared, recursive definition is reported once, under its first use", () => {
    const node = object(
      { size: { type: "integer", default: 1 }, next: { $ref: "#/$defs/Node" } },
      { required: ["size"] },
    );
    const schema = object(
      { list: { type: "array", items: { $ref: "#/$defs/Node" } }, one: { $ref: "#/$defs/Node" } },
      { $defs: { Node: node } },
    );
    expect(places(lint("default-required", schema))).toEqual([
      ["/$defs/Node/properties/size", "/list/0/size"],
    ]);
  });

  test("a dynamic default", () => {
    const found = lint("default-dynamic", object({ id: { ...text, default: "a" } }), {
      dynamicDefaults: ["/properties/id/default"],
    });
    expect(found).toMatchObject([{ severity: "note", schemaPath: "/properties/id/default", path: "/id" }]);
  });
});

test.each([
  [{ type: "integer", minimum: 1, default: 0 }, true],
  [{ type: "integer", default: "20" }, true],
  [{ type: "integer", maximum: 5, default: 6 }, true],
  [{ type: "integer", default: 1.5 }, true],
  [{ type: "string", enum: ["a"], default: "b" }, true],
  [{ type: "string", minLength: 1, default: "" }, true],
  [{ type: "string", default: null }, true],
  [{ $ref: "#/$defs/Colour", default: "pink" }, true],
  [object({ a: { type: "string" } }, { required: ["a"], default: {} }), true],
  [object({ a: { type: "string", default: "x" } }, { required: ["a"], default: {} }), false],
  [{ $ref: "#/$defs/Colour", default: "red" }, false],
  [{ anyOf: [{ type: "string" }, { type: "null" }], default: null }, false],
  [{ type: "string", format: "email", default: "" }, false],
  [object({ default: { type: "string" } }), false],
])("default-invalid on %j: %s", (field, fires) => {
  const found = lint("default-invalid", object({ field }, { $defs: { Colour: { enum: ["red"] } } }));
  expect(places(found)).toEqual(fires ? [["/properties/field/default", "/field"]] : []);
});

test("zod's output view requires a field that has a default, and its input view doesn't", () => {
  const input = z.object({ limit: z.int().default(20) });
  expect(lint("default-required", z.toJSONSchema(input))).toMatchObject([
    { path: "/limit", facts: { value: "20" } },
  ]);
  expect(lint("default-required", z.toJSONSchema(input, { io: "input" }))).toEqual([]);
});

test.each([
  [{}, [""]],
  [{ type: "string" }, ["/type"]],
  [{ type: ["object"] }, ["/type"]],
  [{ anyOf: [object({})] }, [""]],
  [{ type: "object" }, []],
])("root-not-object on %j", (schema, expected) => {
  expect(lint("root-not-object", schema).map(({ schemaPath }) => schemaPath)).toEqual(expected);
});

const header = (name, type = "string") => ({ type, "x-mcp-header": name });

test.each([
  [{ a: header("Region"), b: object({ c: header("Id", "integer") }), d: header("On", "boolean") }, []],
  [{ a: header("") }, ["token"]],
  [{ a: header("My Region") }, ["token"]],
  [{ a: header(5) }, ["token"]],
  [{ a: header("A", "number") }, ["type"]],
  [{ a: header("Region"), b: header("REGION") }, ["duplicate"]],
  [{ a: { type: "array", items: header("A") } }, ["unreachable"]],
  [{ a: { anyOf: [object({ b: header("A") })] } }, ["unreachable"]],
  [{ a: { ...header("A", "integer"), maximum: 1e18 } }, ["range"]],
])("header-invalid on %j", (fields, expected) => {
  expect(lint("header-invalid", object(fields)).map(({ variant }) => variant)).toEqual(expected);
});

test("name-invalid", () => {
  const names = [
    "admin.tools-list_2",
    "get user",
    "검색",
    "",
    "a".repeat(128),
    "a".repeat(129),
    "twin",
    "twin",
  ];
  const found = lintAll(names.map((name) => ({ name, inputSchema: object({}) })));
  expect(found.map(({ tool, variant }) => [tool.slice(0, 8), variant])).toEqual([
    ["get user", "characters"],
    ["검색", "characters"],
    ["", "length"],
    ["aaaaaaaa", "length"],
    ["twin", "duplicate"],
  ]);
});

describe("schema-empty, from the listing", () => {
  const variants = (schema, description) =>
    lint("schema-empty", schema, { description }).map(({ variant }) => variant);

  test("fires where the schema requires a name, or the description documents one", () => {
    expect(variants({ type: "object", required: ["id"] })).toEqual(["required"]);
    expect(variants(object({}), "Find a page.\n\nArgs:\n  - query (string): what to find")).toEqual([
      "prose",
    ]);
  });

  test("leaves a tool without parameters, a map and a union alone", () => {
    expect(variants(object({}), "List pages.\n\nArgs:\n  None\n\nReturns:\n  pages: a list")).toEqual([]);
    expect(variants(object({}), "List pages.\n\nParameters:\n\nReturns: a list")).toEqual([]);
    expect(variants({ type: "object", additionalProperties: text, required: ["id"] })).toEqual([]);
    expect(variants({ type: "object", oneOf: [object({ a: text }, { required: ["a"] })] })).toEqual([]);
  });
});

test.each([
  [{ type: "array" }, true],
  [{ type: ["array", "null"] }, true],
  [{ anyOf: [{ type: "array" }, text] }, true],
  [{ type: "array", items: {} }, false],
  [{ type: "array", prefixItems: [text] }, false],
  [{ items: text, anyOf: [{ type: "array" }, { type: "null" }] }, false],
  [{ not: { type: "array" } }, false],
])("array-without-items on %j: %s", (field, fires) => {
  expect(lint("array-without-items", object({ field }))).toHaveLength(Number(fires));
});

test("description-missing spares what is described elsewhere, and a tag", () => {
  const schema = object(
    {
      bare: { type: "string" },
      blank: { type: "string", description: " " },
      referred: { $ref: "#/$defs/Text" },
      nullable: { anyOf: [text, { type: "null" }] },
      documented: { type: "string" },
      kind: { const: "a" },
    },
    { $defs: { Text: text, Unused: object({ x: {} }) }, anyOf: [object({ bare: {}, referred: {} })] },
  );
  const found = lint("description-missing", schema, { description: "Args:\n    documented: some text" });
  expect(found.map(({ path }) => path)).toEqual(["/bare", "/blank"]);
});

test.each([
  ["when", { format: "date-time", description: "When it starts" }, true],
  ["key", { pattern: "^[A-Z]+-\\d+$", description: "The ticket's key" }, true],
  ["when", { format: "date-time", description: "When it starts, in ISO format" }, false],
  ["key", { pattern: "^[A-Z]+-\\d+$", description: "The ticket's key, such as AB-12" }, false],
  ["email", { format: "email", pattern: "^.+@.+$", description: "Where to write" }, false],
  ["name", { pattern: "\\S", description: "What it is called" }, false],
  ["key", { pattern: "^a+$" }, false],
])("format-unexplained on %s %j: %s", (name, field, fires) => {
  expect(lint("format-unexplained", object({ [name]: { type: "string", ...field } }))).toHaveLength(
    Number(fires),
  );
});

test.each([
  ["uid", { type: "integer" }, true],
  ["tweetId", { type: "number" }, true],
  ["user_ids", { type: "array", items: { type: "integer" } }, true],
  ["node", { type: "integer", description: "The node's id" }, true],
  ["node", { type: "integer", format: "int64", description: "Hash of the node" }, true],
  ["grid", { type: "integer" }, false],
  ["limit", { type: "integer", description: "The most ids to return" }, false],
  ["id", { type: "integer", maximum: Number.MAX_SAFE_INTEGER }, false],
  ["id", { type: "integer", format: "int32" }, false],
  ["id", { type: ["integer", "string"] }, false],
])("id-as-integer on %s %j: %s", (name, field, fires) => {
  expect(lint("id-as-integer", object({ [name]: field }))).toHaveLength(Number(fires));
});

test("any JSON as a schema gives findings that can be worded in both languages", () => {
  const keywords =
    `type properties items prefixItems required enum const default description pattern format anyOf oneOf allOf
    not $ref $defs minimum maximum minItems additionalProperties x-mcp-header a id`.split(/\s+/);
  const leaf = fc.constantFrom(
    "object",
    "array",
    "string",
    "integer",
    "#",
    "#/$defs/a",
    "a",
    "Default: 1",
    "(?=a)",
    0,
    2,
    null,
    true,
    false,
  );
  const { node } = fc.letrec((tie) => ({
    node: fc.dictionary(fc.constantFrom(...keywords), tie("any"), { maxKeys: 4, noNullPrototype: true }),
    any: fc.oneof({ maxDepth: 4 }, leaf, tie("node"), fc.array(tie("any"), { maxLength: 2 })),
  }));
  fc.assert(
    fc.property(node, fc.boolean(), (schema, nested) => {
      const inputSchema = nested ? object({ id: schema }) : schema;
      for (const finding of lintAll([{ inputSchema }], { profiles: PROFILE_NAMES })) {
        for (const language of ["en", "ko"]) {
          const { headline, message, fix } = ruleText(finding.rule, language);
          expect(`${headline(finding, 2)} ${message(finding)} ${fix(finding, {})}`).not.toContain(
            "undefined",
          );
          expect(fix(finding, {})).toMatch(/\nzod: .+\nJSON Schema: .+$/);
        }
      }
    }),
    { seed: 7, numRuns: 1500 },
  );
});
