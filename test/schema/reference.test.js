import { expect, test } from "vitest";
import { fieldAt } from "../../src/schema/fields.js";
import { unicodePattern } from "../../src/schema/pattern.js";
import { Reference } from "../../src/schema/reference.js";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The distinct verdicts of enough calls to see the validator both interpreted and compiled. */
function verdicts(schema, value) {
  const reference = new Reference(schema);
  return [...new Set(many(20, () => reference.isValid(value)))];
}

const besideRef = {
  properties: { a: { $ref: "#/definitions/n", maximum: 1 } },
  definitions: { n: { type: "number" } },
};
const ODD_KEYS = [
  '"',
  "'",
  "\\",
  "\n",
  "\u2028",
  "`",
  "a b",
  "1a",
  "",
  "*/",
  "__proto__",
  "constructor",
  "valueOf",
];

test.each([
  ["2020-12 applies what is beside a $ref", besideRef, { a: 2 }, false],
  ["draft 7 does not", { ...besideRef, $schema: DRAFT_7 }, { a: 2 }, true],
  ["draft 7 has no prefixItems", { $schema: DRAFT_7, prefixItems: [false] }, [1], true],
  ["2020-12 has no dependencies", { dependencies: { a: ["b"] } }, { a: 1 }, true],
  ["draft 4 has exclusive flags", { $schema: DRAFT_4, minimum: 1, exclusiveMinimum: true }, 1, false],
  ["that may be off", { $schema: DRAFT_4, minimum: 1, exclusiveMinimum: false }, 1, true],
  ["a pattern in the older syntax", { pattern: "^a\\-b$" }, "a-b", true],
  [
    "also as a key",
    { patternProperties: { "^[\\w-.]+\\_$": {} }, additionalProperties: false },
    { "a-._": 1 },
    true,
  ],
  [
    "a format is an annotation",
    { $ref: "#/components/a", components: { a: { format: "email" } } },
    "a",
    true,
  ],
  ["a field named format is not", { properties: { format: { type: "string" } } }, { format: 1 }, false],
  [
    "TypeBox's own keywords mean nothing",
    { "~refine": [{ check: "false", error: "" }], "~kind": "Never" },
    1,
    true,
  ],
  ["an inherited name is not a key", { required: ["toString"] }, {}, false],
  ["a large integer is an integer", { type: "integer", maximum: 2n ** 63n }, 9007199254740993n, true],
  [
    "5,000 properties",
    { properties: Object.fromEntries(many(5000, (at) => [`k${at}`, { type: "null" }])) },
    { k4999: 1 },
    false,
  ],
  ["20,000 choices", { enum: many(20_000, String) }, "19999", true],
])("%s", (_, schema, value, expected) => {
  expect(verdicts(schema, value)).toEqual([expected]);
});

test.each(ODD_KEYS)("%j is only text in compiled code", (key) => {
  const schema = { properties: { [key]: { const: key } }, required: [key], additionalProperties: false };
  expect(verdicts(schema, { [key]: key })).toEqual([true]);
  expect(verdicts(schema, { [key]: 1 })).toEqual([false]);
  expect(verdicts(schema, {})).toEqual([false]);
});

test("formats are judged apart", () => {
  const reference = new Reference({ properties: { a: { format: "email" } } });
  expect([reference.isValid({ a: "x" }), reference.isFormatValid({ a: "x" })]).toEqual([true, false]);
});

test("more than a handful of issues are listed", () => {
  const issues = new Reference({ items: { type: "string" } }).issues(many(30, Number));
  expect(issues.map(({ path }) => path)).toEqual(many(30, (at) => `/${at}`));
});

test("a closed object with many properties refuses and names an unknown key", () => {
  const schema = {
    properties: Object.fromEntries(many(2000, (at) => [`k${at}`, {}])),
    additionalProperties: false,
  };
  expect([{ k1999: 1 }, { k2000: 1 }, "k"].flatMap((value) => verdicts(schema, value))).toEqual([
    true,
    false,
    true,
  ]);
  expect(new Reference(schema).issues({ k2000: 1 })).toContainEqual({
    path: "/k2000",
    keyword: "additionalProperties",
    message: "is not allowed",
  });
});

test.each([
  ["$defs", { $ref: "#/$defs/n" }],
  ["a sibling", { $ref: "#/properties/k0" }],
])("one of many properties may refer to %s", (_, last) => {
  const properties = { ...Object.fromEntries(many(100, (at) => [`k${at}`, { maximum: 1 }])), last };
  const schema = { properties, additionalProperties: last, $defs: { n: { maximum: 1 } } };
  const values = [{ last: 1, other: 1 }, { last: 2 }, { other: 2 }];
  expect(values.flatMap((value) => verdicts(schema, value))).toEqual([true, false, false]);
});

test("a subschema is judged with the root's references", () => {
  const schema = { properties: { a: { items: { $ref: "#/$defs/n" } } }, $defs: { n: { maximum: 1 } } };
  const reference = new Reference(schema);
  expect(reference.issuesUnder(schema.properties.a, [1])).toEqual([]);
  expect(reference.issuesUnder(schema.properties.a, [1, 2])).toMatchObject([
    { path: "/1", keyword: "maximum" },
  ]);
});

test.each([
  ["^[\\w-.]+$", "a-.", "a b"],
  ["^[.-\\d]\\:{$", "-:{", "/:{"],
  ["^a{2}]\\ [^-\\s]$", "aa] b", "aa] -"],
])("%s keeps its meaning in Unicode syntax", (pattern, match, miss) => {
  const regExp = new RegExp(unicodePattern(pattern), "u");
  expect([regExp.test(match), regExp.test(miss)]).toEqual([true, false]);
});

test("a field under a union is found by the tag that the value holds", () => {
  const branch = (kind, size) => ({ properties: { kind: { const: kind }, size }, required: ["kind"] });
  const { shapes } = new Reference({ oneOf: many(100, (at) => branch(`k${at}`, { default: at })) });
  expect(fieldAt(shapes, "/size", { kind: "k99" })).toMatchObject({
    shapes: [{ default: 99 }],
    named: true,
    required: false,
  });
  expect(fieldAt(shapes, "/other", { kind: "k0" })).toMatchObject({ shapes: [], named: false });
});

test("allOf merges into one shape with the tighter bounds", () => {
  const schema = {
    allOf: [
      { type: "number", minimum: 1, maximum: 9 },
      { type: "integer", minimum: 3 },
    ],
  };
  expect(new Reference(schema).shapes.of(schema)).toEqual([{ type: ["integer"], minimum: 3, maximum: 9 }]);
});
