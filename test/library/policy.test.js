import { defineInput } from "argproof";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { LimitInput } from "../../examples/schemas.js";

const FAILS = "fails";
const outcome = (input, args) => {
  const result = input.check(args);
  return result.ok ? result.value : FAILS;
};
const object = (properties, rest) => ({ type: "object", properties, ...rest });
const TOLERANT = { onNull: "missing", onEmptyString: "missing", onQuoted: "convert", onUnknownKey: "drop" };

describe("three policies give what Ajv's useDefaults false, true and 'empty' give", () => {
  const inputs = [{ onMissing: "keep" }, {}, { onNull: "missing", onEmptyString: "missing" }].map((policy) =>
    defineInput(LimitInput, policy),
  );
  test.each([
    [{}, [FAILS, 20, 20]],
    [{ limit: null }, [FAILS, FAILS, 20]],
    [{ limit: 0 }, [FAILS, FAILS, FAILS]],
    [{ limit: 10 }, [10, 10, 10]],
    [{ limit: "10" }, [FAILS, FAILS, FAILS]],
    [{ limit: "" }, [FAILS, FAILS, 20]],
  ])("%j", (args, row) => {
    expect(inputs.map((input) => outcome(input, args))).toEqual(
      row.map((limit) => (limit === FAILS ? FAILS : { limit })),
    );
  });

  test("the field is listed as required only where nothing fills it", () => {
    expect(inputs.map((input) => input.jsonSchema.required)).toEqual([["limit"], undefined, undefined]);
  });
});

test.each([
  [{ type: "integer" }, "10", 10],
  [{ type: "integer" }, "10.0", 10],
  [{ type: "number" }, "-1.5e2", -150],
  [{ type: "boolean" }, "false", false],
  [{ type: ["number", "null"] }, "null", null],
  [{ enum: [1, 2] }, "2", 2],
  [{ type: "array", items: { type: "integer" } }, '[1,"2"]', [1, 2]],
  [object({ n: { type: "integer", default: 1 } }), "{}", { n: 1 }],
  [{ type: ["string", "integer"] }, "10", "10"],
  [{}, "10", "10"],
  ...["1.5", " 10", "10\n", "+10", "010", "0x10", "1_0", "", "true", "null", "9007199254740993"].map(
    (text) => [{ type: "integer" }, text, FAILS],
  ),
  [{ type: "number" }, "1e999", FAILS],
  [{ type: "boolean" }, "False", FAILS],
  [{ type: "boolean" }, "0", FAILS],
  [{ type: "array" }, "[9007199254740993]", FAILS],
  [{ type: "array" }, "1", FAILS],
  [{ type: "integer", maximum: 5 }, "6", FAILS],
])("onQuoted under %j takes %j as %j", (schema, sent, value) => {
  const input = defineInput(object({ value: schema }), { onQuoted: "convert" });
  expect(outcome(input, { value: sent })).toEqual(value === FAILS ? FAILS : { value });
});

test("null stays where the schema allows it, and in a list or a map", () => {
  const input = defineInput(
    z.object({
      note: z.string().nullable().default("none"),
      tags: z.array(z.string()).optional(),
      env: z.record(z.string(), z.string()).optional(),
    }),
    TOLERANT,
  );
  expect(outcome(input, { note: null, tags: [""], env: { A: "" } })).toEqual({
    note: null,
    tags: [""],
    env: { A: "" },
  });
  expect(outcome(input, { tags: [null] })).toBe(FAILS);
  expect(outcome(input, { env: { A: null } })).toBe(FAILS);
});

test("every key works in lists, maps, tuples, unions and references, and each change is told", () => {
  const step = object({ size: { type: "integer", default: 1 }, name: { type: "string" } });
  const $ref = "#/$defs/step";
  const input = defineInput(
    object(
      {
        list: { type: "array", items: { $ref } },
        map: { type: "object", additionalProperties: { $ref } },
        pair: { type: "array", prefixItems: [{ type: "boolean" }, { $ref }] },
        "a/b": { anyOf: [{ $ref }, { type: "null" }] },
      },
      { $defs: { step } },
    ),
    TOLERANT,
  );
  const args = {
    list: [{ size: null }],
    map: { x: { size: "2", name: "" } },
    pair: ["true", {}],
    "a/b": { size: 3, zz: 0 },
  };
  expect(input.check(args)).toEqual({
    ok: true,
    value: { list: [{ size: 1 }], map: { x: { size: 2 } }, pair: [true, { size: 1 }], "a/b": { size: 3 } },
    changes: [
      { path: "/list/0/size", kind: "replaced", cause: "onNull", before: null, after: 1 },
      { path: "/map/x/size", kind: "converted", cause: "onQuoted", before: "2", after: 2 },
      { path: "/map/x/name", kind: "dropped", cause: "onEmptyString", before: "" },
      { path: "/pair/0", kind: "converted", cause: "onQuoted", before: "true", after: true },
      { path: "/pair/1/size", kind: "filled", cause: "onMissing", after: 1 },
      { path: "/a~1b/zz", kind: "dropped", cause: "onUnknownKey", before: 0 },
    ],
  });
});

test("an override covers its field and all below, and the most exact one wins", () => {
  const cell = z.object({ n: z.number(), m: z.number().optional() });
  const input = defineInput(z.object({ top: z.number().optional(), rows: z.array(cell) }), {
    fields: {
      "/rows/0/n": { onQuoted: "convert" },
      "/rows/*/n": { onQuoted: "keep" },
      "/rows": { onQuoted: "convert" },
    },
  });
  expect(outcome(input, { rows: [{ n: "1" }, { n: 2, m: "3" }] })).toEqual({
    rows: [{ n: 1 }, { n: 2, m: 3 }],
  });
  expect(outcome(input, { rows: [{ n: 1 }, { n: "2" }] })).toBe(FAILS);
  expect(outcome(input, { top: "1", rows: [] })).toBe(FAILS);
});

test("one definition under two policies is listed truthfully under each", () => {
  const place = z.object({ city: z.string() }).meta({ id: "Place" });
  const input = defineInput(z.object({ from: place, to: place }), {
    fields: { "/to": { onUnknownKey: "drop" } },
  });
  const open = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  expect(input.jsonSchema.properties).toEqual({
    from: { $ref: "#/$defs/Place" },
    to: { $ref: "#/$defs/Place2" },
  });
  expect(input.jsonSchema.$defs).toEqual({ Place: { ...open, additionalProperties: false }, Place2: open });
  expect(outcome(input, { from: { city: "a" }, to: { city: "b", x: 1 } })).toEqual({
    from: { city: "a" },
    to: { city: "b" },
  });
  expect(outcome(input, { from: { city: "a", x: 1 }, to: { city: "b" } })).toBe(FAILS);
});

test.each(["reject", "drop"])("a schema that is open on purpose keeps its keys under %s", (onUnknownKey) => {
  const input = defineInput(
    object({
      free: { type: "object" },
      loose: object({ a: {} }, { additionalProperties: true }),
      patterned: object({ a: {} }, { patternProperties: { "^x-": {} } }),
    }),
    { onUnknownKey },
  );
  const args = { free: { k: { j: null } }, loose: { k: 1 }, patterned: { "x-k": 1 } };
  expect(outcome(input, args)).toEqual(args);
  expect(outcome(input, { patterned: { k: 1 } })).toEqual(
    onUnknownKey === "drop" ? { patterned: {} } : FAILS,
  );
});

test("keys that only allOf or a condition lists are known", () => {
  const conditional = JSON.parse('{"if":{"required":["a"]},"then":{"properties":{"c":{"type":"integer"}}}}');
  const input = defineInput({ type: "object", allOf: [object({ a: {} }), object({ b: {} }), conditional] });
  expect(outcome(input, { a: 1, b: 2, c: 3 })).toEqual({ a: 1, b: 2, c: 3 });
  expect(input.check({ a: 1, d: 4 }).issues.map((issue) => issue.path)).toEqual(["/d"]);
  expect(input.jsonSchema.unevaluatedProperties).toBe(false);
});

test("a union's branch decides which defaults and keys apply", () => {
  const input = defineInput(
    z.discriminatedUnion("op", [
      z.object({ op: z.literal("add"), amount: z.number().default(1) }),
      z.object({ op: z.literal("clear"), force: z.boolean().default(false) }),
    ]),
    TOLERANT,
  );
  expect(outcome(input, { op: "add", force: true })).toEqual({ op: "add", amount: 1 });
  expect(outcome(input, { op: "clear", force: "true" })).toEqual({ op: "clear", force: true });
});

test.each(["reject", "drop"])(
  "under %s, what a union's open branch takes is left as it is",
  (onUnknownKey) => {
    const block = object({ text: object({ size: { type: "integer", default: 1 } }) });
    const input = defineInput(object({ block: { anyOf: [block, { type: "object" }] } }), { onUnknownKey });
    const args = { block: { text: { size: 2, bold: true } } };
    expect(outcome(input, args)).toEqual(args);
    expect(outcome(input, { block: { text: {} } })).toEqual({ block: { text: { size: 1 } } });
  },
);

test("defaults are whole, and each call gets its own", () => {
  const options = object({ tags: { type: "array", default: [] } }, { default: {} });
  const input = defineInput(object({ options }));
  outcome(input, {}).options.tags.push("left over");
  expect(outcome(input, {})).toEqual({ options: { tags: [] } });
  expect(input.jsonSchema.properties.options.default).toEqual({});
});

test("a default that holds itself is filled once", () => {
  const input = defineInput(object({ next: { $ref: "#", default: {} } }));
  expect(outcome(input, {})).toEqual({ next: {} });
});

test("onMissing: keep leaves out a default that zod would fill", () => {
  const limit = z.number().default(20);
  for (const declared of [
    z.object({ limit }),
    z.object({ limit }).refine(() => true),
    { limit: limit.refine(() => true) },
  ]) {
    expect(defineInput(declared, { onMissing: "keep" }).check({})).toStrictEqual({
      ok: true,
      value: {},
      changes: [],
    });
  }
});

test("__proto__ is an unknown key even in a map, and other inherited names are keys like any other", () => {
  const args = () => JSON.parse('{"__proto__":{"polluted":true},"map":{"__proto__":"1","valueOf":"1"}}');
  const schema = object({
    map: { type: "object", additionalProperties: { type: "integer" } },
    toString: { default: 1 },
  });
  expect(
    defineInput(schema, { onQuoted: "convert" })
      .check(args())
      .issues.map((issue) => issue.path),
  ).toEqual(["/__proto__", "/map/__proto__"]);
  const { value } = defineInput(schema, TOLERANT).check(args());
  expect(JSON.stringify(value)).toBe('{"map":{"valueOf":1},"toString":1}');
  expect([value.polluted, {}.polluted]).toEqual([undefined, undefined]);
});

test("arguments that nest without end are rejected, not followed", () => {
  const input = defineInput(object({ next: { $ref: "#" } }));
  const args = JSON.parse(`${'{"next":'.repeat(5000)}{}${"}".repeat(5000)}`);
  expect(input.check(args).issues).toEqual([
    { path: "", keyword: "maxDepth", message: "must not nest deeper than 200 levels" },
  ]);
});

test.each([[null], [[]], ["text"], [3]])("%j is no set of arguments", (args) => {
  expect(defineInput({ properties: {} }).check(args).issues).toMatchObject([{ path: "", keyword: "type" }]);
});

test("an inner unevaluatedProperties opens an object that an outer one would close", () => {
  const input = defineInput({
    allOf: [{ properties: { a: { type: "string" } }, unevaluatedProperties: { type: "number" } }],
    unevaluatedProperties: false,
  });
  expect(input.check({ a: "x", b: 1 }).value).toEqual({ a: "x", b: 1 });
  expect(input.check({ a: "x", b: "y" }).ok).toBe(false);
});

test("a bad field of an allOf is the only one that a rejection names", () => {
  const text = { type: "string" };
  const input = defineInput({ allOf: [object({ a: text, b: text }), object({ c: text })] });
  expect(input.check({ a: 1, b: "x", c: "x" }).issues).toMatchObject([{ path: "/a", keyword: "type" }]);
});

test("a tag that the policy corrects settles its branch, whose defaults are filled", () => {
  const branch = (version, key) =>
    object({ version, [key]: { default: 0 } }, "default" in version ? {} : { required: ["version"] });
  const input = defineInput(
    { oneOf: [branch({ const: 1, default: 1 }, "a"), branch({ const: 2 }, "b")] },
    TOLERANT,
  );
  expect(input.check({ version: "2" }).value).toEqual({ version: 2, b: 0 });
  expect(input.check({ version: null }).value).toEqual({ version: 1, a: 0 });
});

test("where a tag may be left out, the handler gets the branch that zod takes", () => {
  const either = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("a").default("a") }),
    z.object({ kind: z.literal("b"), x: z.number(), y: z.number() }),
  ]);
  expect(defineInput(either, { onUnknownKey: "drop" }).check({ x: 1, y: 1 }).value).toEqual({ kind: "a" });
});
