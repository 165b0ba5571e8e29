import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { defineInput, defineTool } from "argproof";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod3";
import { root } from "../support/cli.js";

const LISTED = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: {
    query: { type: "string", description: "What to look for" },
    sort: { enum: ["new", "top"] },
    limit: { type: "number", maximum: 50, default: 20 },
  },
  required: ["query"],
  additionalProperties: false,
};

const zodSearch = z.object({
  query: z.string().describe("What to look for"),
  sort: z.enum(["new", "top"]).optional(),
  limit: z.number().max(50).default(20),
});
const valibotSearch = v.object({
  query: v.pipe(v.string(), v.description("What to look for")),
  sort: v.optional(v.picklist(["new", "top"])),
  limit: v.optional(v.pipe(v.number(), v.maxValue(50)), 20),
});
const miniSearch = mini.object({
  query: mini.string().check(mini.describe("What to look for")),
  sort: mini.optional(mini.enum(["new", "top"])),
  limit: mini._default(mini.number().check(mini.lte(50)), 20),
});

test.each(
  Object.entries({
    zod: zodSearch,
    "a zod shape": zodSearch.shape,
    "a named zod object": zodSearch.meta({ id: "Search" }),
    "zod/mini": mini.toJSONSchema(miniSearch, { io: "input" }),
    Valibot: valibotSearch,
    "wrapped Valibot": toStandardJsonSchema(valibotSearch),
    ArkType: type({
      query: type("string").describe("What to look for"),
      "sort?": "'new'|'top'",
      limit: "number<=50 = 20",
    }),
    "JSON Schema": { type: "object", properties: LISTED.properties, required: ["query", "limit"] },
  }),
)("%s gives the same listing and the same check", (_, declared) => {
  const input = defineInput(declared, { onQuoted: "convert" });
  expect(input.jsonSchema).toMatchObject(LISTED);
  expect(Object.keys(input.jsonSchema).sort()).toEqual(Object.keys(LISTED).sort());
  expect(input.check(Object.freeze({ query: "7" })).value).toStrictEqual({ query: "7", limit: 20 });
  expect(input.check({ query: "a", limit: "5" }).value).toStrictEqual({ query: "a", limit: 5 });
  expect(
    input
      .check({ limit: 51, sort: "New", qurey: "a" })
      .issues.map(({ path }) => path)
      .sort(),
  ).toEqual(["/limit", "/query", "/qurey", "/sort"]);
});

const isEven = (text) => text.length % 2 === 0;
const measure = (text) => text.length;

test.each(
  Object.entries({
    zod: z.object({ word: z.string().refine(isEven).transform(measure) }),
    "a zod shape": { word: z.string().refine(isEven).transform(measure) },
    Valibot: v.object({ word: v.pipe(v.string(), v.check(isEven), v.transform(measure)) }),
    ArkType: type({ word: type("string").narrow(isEven).pipe(measure) }),
  }),
)("refinements and transforms of %s run, and the input side is listed", (_, declared) => {
  const input = defineInput(declared);
  expect(input.jsonSchema.properties).toEqual({ word: { type: "string" } });
  expect(input.check({ word: "four" }).value).toEqual({ word: 4 });
  expect(input.check({ word: "odd" }).issues).toMatchObject([{ path: "/word", keyword: "refinement" }]);
});

test.each(
  Object.entries({
    zod: (isFree) => z.object({ name: z.string().refine(isFree, "is taken") }),
    "a zod shape": (isFree) => ({ name: z.string().refine(isFree, "is taken") }),
    Valibot: (isFree) => v.objectAsync({ name: v.pipeAsync(v.string(), v.checkAsync(isFree, "is taken")) }),
  }),
)("an async refinement of %s runs once in checkAsync, and check says to use that", async (_, declare) => {
  const asked = [];
  const input = defineInput(declare(async (name) => asked.push(name) && name !== "root"));
  expect((await input.checkAsync({ name: "ada" })).value).toEqual({ name: "ada" });
  expect((await input.checkAsync({ name: "root" })).issues).toMatchObject([
    { path: "/name", message: "is taken" },
  ]);
  expect(asked).toEqual(["ada", "root"]);
  expect(() => input.check({ name: "ada" })).toThrow("Use checkAsync");
});

test.each(
  Object.entries({
    zod: (next) => z.object({ id: z.number().default(next).describe("An id") }),
    "a zod shape": (next) => ({ id: z.number().prefault(next).optional() }),
    Valibot: (next) => v.object({ id: v.optional(v.number(), next) }),
    ArkType: (next) => type({ id: ["number", "=", next] }),
    "ArkType, beside a namesake": (next) =>
      type({ id: ["number", "=", next], "other?": { id: "number = 0" } }),
    "another vendor": (next) => ({
      "~standard": {
        vendor: "other",
        validate: (value) => ({ value }),
        jsonSchema: { input: () => ({ type: "object", properties: { id: { default: next() } } }) },
      },
    }),
  }),
)("a computed default of %s is computed for each call", (_, declare) => {
  let count = 0;
  const input = defineInput(declare(() => ++count));
  const before = count;
  expect([input.check({}).value.id - before, input.check({}).value.id - before]).toEqual([1, 2]);
  expect(JSON.stringify(input.jsonSchema)).not.toContain("argproof");
});

test("what zod would let in beyond the listed schema stays out", () => {
  const input = defineInput(
    z.object({ all: z.coerce.boolean().optional(), limit: z.number().max(50).catch(20) }),
  );
  expect(input.check({ all: "false", limit: 51 }).issues.map(({ path }) => path)).toEqual(["/all", "/limit"]);
});

test.each([
  ["a pattern that counts an emoji as two", z.string().regex(/^.$/), "😀"],
  ["a negated class that does", z.string().regex(/^[^a]{1,2}$/), "😀😀"],
  ["an escape that means something only under the flag u", z.string().regex(/^p{L}+$/), "abc"],
  ["a pattern on a wrapper", z.string().nullable().check(z.regex(/^a/)), "b"],
  ["a bound on a type that JSON Schema has none for", z.string().check(z.gte(5)), "1"],
  ["a literal with no JSON form", z.literal(undefined), null],
  ["a map's __proto__", z.record(z.string(), z.any()), JSON.parse('{"__proto__":{"admin":true}}')],
])("skipping zod lets nothing past it: %s", (_, field, value) => {
  expect(defineInput(z.object({ field })).check({ field: value }).ok).toBe(false);
});

test.each([
  ["an IPv4-mapped address", z.object({ field: z.ipv6() }), "::ffff:192.0.2.1", "::g"],
  ["an IPv4-mapped range", z.object({ field: z.cidrv6() }), "::ffff:192.0.2.1/128", "::1"],
  ["an endless bound", z.object({ field: z.number().min(0).max(Infinity) }), 1, -1],
  [
    "a Valibot record of listed keys",
    v.object({ field: v.record(v.picklist(["a"]), v.number()) }),
    { a: 1 },
    { b: 1 },
  ],
])("what the schema library takes is taken: %s", (_, declared, good, bad) => {
  const input = defineInput(declared);
  expect([input.check({ field: good }).value, input.check({ field: bad }).ok]).toEqual([
    { field: good },
    false,
  ]);
});

test("zod is skipped where the JSON Schema says it all", () => {
  const declared = z.object({
    to: z.email(),
    id: z.uuid(),
    at: z.iso.datetime(),
    code: z.string().regex(/^\d\.\d$/),
  });
  const input = defineInput(declared);
  const parse = vi.fn(declared.safeParse);
  Object.defineProperty(declared, "safeParse", { value: parse });
  const args = { to: "a@example.com", id: crypto.randomUUID(), at: "2027-03-01T09:30:00Z", code: "1.2" };
  expect([input.check(args).ok, parse.mock.calls.length]).toEqual([true, 0]);
  expect([input.check({ ...args, to: "a" }).ok, parse.mock.calls.length]).toEqual([false, 1]);
});

test("an optional field of a shape is not checked where it is left out", async () => {
  const input = defineInput({
    name: z.string().trim().exactOptional(),
    note: z.string().optional().refine(Boolean),
    size: z.number(),
  });
  expect((await input.checkAsync({ size: 1 })).value).toStrictEqual({ size: 1 });
  expect(input.check({}).issues.map(({ path }) => path)).toEqual(["/size"]);
});

test("a computed default that is no JSON arrives whole", () => {
  const input = defineInput(z.object({ since: z.any().default(() => new Date(0)) }));
  expect(input.check({}).value).toStrictEqual({ since: new Date(0) });
});

test("a pattern whose flags JSON Schema can't carry is left to the schema library", () => {
  for (const declared of [
    z.object({ code: z.string().regex(/^ab$/i) }),
    v.object({ code: v.pipe(v.string(), v.regex(/^ab$/i)) }),
    type({ code: /^ab$/i }),
  ]) {
    const input = defineInput(declared);
    expect(input.jsonSchema.properties.code).toEqual({ type: "string" });
    expect([input.check({ code: "AB" }).ok, input.check({ code: "abc" }).ok]).toEqual([true, false]);
  }
});

test("large strings are checked without overflow or quadratic time", () => {
  const input = defineInput(z.object({ file: z.base64(), name: z.string().endsWith(".md") }));
  expect(input.check({ file: "QUJD".repeat(5e6), name: "a.md" }).ok).toBe(true);
  expect(input.check({ file: "!", name: "a".repeat(2e6) }).issues.map(({ path }) => path)).toEqual([
    "/name",
    "/file",
  ]);
});

test("loose objects keep their keys", () => {
  const declarations = [
    z.looseObject({ a: z.number() }),
    v.looseObject({ a: v.number() }),
    type({ a: "number", "[string]": "unknown" }),
  ];
  for (const declared of declarations)
    expect(defineInput(declared).check({ a: 1, b: 2 }).value).toEqual({ a: 1, b: 2 });
});

test("a refined object and a root union list their fields", () => {
  const range = z
    .object({ lo: z.number(), hi: z.number() })
    .refine(({ lo, hi }) => lo <= hi, "lo is above hi");
  expect(defineInput(range).jsonSchema.required).toEqual(["lo", "hi"]);
  expect(defineInput(range).check({ lo: 2, hi: 1 }).issues).toMatchObject([
    { path: "", message: "lo is above hi" },
  ]);
  const either = defineInput(z.union([z.object({ id: z.string() }), z.object({ number: z.number() })]));
  expect(either.jsonSchema).toMatchObject({
    type: "object",
    anyOf: [
      { required: ["id"], additionalProperties: false },
      { required: ["number"], additionalProperties: false },
    ],
  });
  expect([{ id: "a" }, { number: 1 }, { id: "a", number: 1 }].map((args) => either.check(args).ok)).toEqual([
    true,
    true,
    false,
  ]);
});

test("recursive fields of a shape keep their own references", () => {
  const Tree = z.object({
    size: z.number().default(0),
    get children() {
      return z.array(Tree).optional();
    },
  });
  const input = defineInput({ "my tree": Tree, label: z.json().optional() });
  expect(input.check({ "my tree": { children: [{}] } }).value).toEqual({
    "my tree": { size: 0, children: [{ size: 0 }] },
  });
  expect(input.check({ "my tree": { children: [{ sise: 1 }] } }).issues).toMatchObject([
    { suggestion: "size" },
  ]);
});

test("formats of plain JSON Schema are asserted", () => {
  const input = defineInput({ type: "object", properties: { day: { type: "string", format: "date" } } });
  expect([input.check({ day: "2027-02-28" }).ok, input.check({ day: "2027-02-30" }).ok]).toEqual([
    true,
    false,
  ]);
});

describe("a declaration that can't work throws at definition", () => {
  const json = (properties) => ({ type: "object", properties });
  const limit = { limit: z.number() };
  const handler = () => ({ content: [] });
  test.each([
    [
      { input: z.object({ page: z.object({ size: z.number().min(1).default(0) }) }) },
      /\/page\/size has a default/,
    ],
    [
      {
        input: {
          even: z
            .number()
            .refine((n) => n % 2 === 0)
            .default(3),
        },
      },
      /\/even has a default that breaks its own schema/,
    ],
    [
      { input: json({ tags: { type: "array", items: { type: "string" }, default: [1] } }) },
      /\/tags has a default .*: \/0 must be string/,
    ],
    [{ input: v.object({ size: v.optional(v.pipe(v.number(), v.minValue(1)), 0) }) }, /\/size has a default/],
    [
      { input: z.object({ stops: z.array(z.object({ at: z.date() })) }) },
      /\/stops\/\*\/at is .*z.date\(\).*JSON/,
    ],
    [{ input: { id: z.bigint().default(1n) } }, /\/id is .*z.bigint\(\)/],
    [{ input: { at: z.date().default(new Date(0)) } }, /\/at is .*z.date\(\)/],
    [{ input: v.object({ at: v.optional(v.date()) }) }, /\/at is .*v.date\(\)/],
    [{ input: v.object({ id: v.nonNullable(v.string()) }) }, /\/id is .*Declare the inner type/],
    [{ input: type({ at: "Date" }) }, /\/at is .*Date/],
    [{ input: z3.object({ limit: z3.number() }) }, /zod 3/],
    [{ input: { limit: z3.number() } }, /\/limit is written with zod 3/],
    [{ input: z.object({ limit: z3.number() }) }, /\/limit is written with zod 3/],
    [{ input: z.object({ region: z.string().default(undefined) }) }, /\/region .*a default is undefined/],
    [{ input: { id: z.literal(1n) } }, /\/id is of type bigint/],
    [{ input: miniSearch }, /zod\/mini/],
    [{ input: { ...limit, sort: { type: "string" } } }, /\/sort is not a zod schema/],
    [{ input: json(limit) }, /\/limit is a schema library's type/],
    [{ input: { limit: { type: "number" } } }, /has no type/],
    [{ input: z.string() }, /must describe an object/],
    [{ input: undefined }, /For no parameters, give \{\}/],
    [{ input: json({ a: { $ref: "https://example.invalid/a" } }) }, /\/properties\/a\/\$ref names/],
    [{ input: json({ a: { type: "string", pattern: "(" } }) }, /\/properties\/a\/pattern/],
    [{ input: json({ a: { type: "int" } }) }, /\/properties\/a\/type/],
    [{ input: limit, policy: { fields: { "/limt": {} } } }, /"\/limt".*Did you mean "limit"/],
    [{ input: { rows: z.array(z.object(limit)) }, policy: { fields: { "/rows/limit": {} } } }, /Write "\*"/],
    [{ input: limit, policy: { fields: { limit: {} } } }, /not a JSON Pointer. Write "\/limit"/],
    [{ input: limit, policy: { onNul: "missing" } }, /Did you mean "onNull"/],
    [
      { input: limit, policy: { fields: { "/limit": { onNull: "drop" } } } },
      /onNull of "\/limit" must be "keep" or "missing"/,
    ],
    [{ input: limit, authorise: () => false }, /Did you mean "authorize"/],
    [{ inputSchema: limit }, /Did you mean "input"/],
    [{ input: limit, outputSchema: { at: z.date() } }, /outputSchema: \/at is/],
  ])("%#: $1", (definition, message) => {
    const define = () => defineTool({ name: "search", handler, ...definition });
    expect(define).toThrow(message);
    expect(define).toThrow(/^Tool "search"/);
  });
});

test("the entry point imports nothing, and works where code can't be generated", () => {
  expect(readFileSync(`${root}/dist/index.js`, "utf8")).not.toMatch(
    /^import\b|\bimport\(|\brequire\(|\bprocess\.\w|\bBuffer\./m,
  );
  const script = `
    import { defineInput } from "argproof";
    import { CreateEventInput } from "./examples/schemas.js";
    const { check } = defineInput(CreateEventInput);
    console.log(JSON.stringify([check({ title: "a", date: "2027-03-01" }).value, check({ title: "" }).issues.length]));`;
  const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "--eval", script];
  expect(JSON.parse(execFileSync(process.execPath, flags, { cwd: root }))).toEqual([
    { title: "a", date: "2027-03-01", attendees: [] },
    2,
  ]);
});
