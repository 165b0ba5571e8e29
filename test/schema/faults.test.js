import Ajv7 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { schemaFaults } from "../../src/schema/faults.js";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const DRAFT_4 = "http://json-schema.org/draft-04/schema#";
const field = (schema, more) => ({ type: "object", properties: { a: schema }, ...more });
const chain = (length, link) => ({
  $ref: "#/$defs/0",
  $defs: Object.fromEntries(
    Array.from({ length: length + 1 }, (_, at) => [
      at,
      at === length ? {} : link({ $ref: `#/$defs/${at + 1}` }),
    ]),
  ),
});

test.each([
  ["a tuple of draft 7", field({ items: [{}] }, { $schema: DRAFT_7 })],
  ["an exclusive flag of draft 4", field({ minimum: 0, exclusiveMinimum: true }, { $schema: DRAFT_4 })],
  ["a dialect named over https, with no #", { $schema: "https://json-schema.org/draft-06/schema" }],
  ["a keyword of a later dialect", field({ prefixItems: 1 }, { $schema: DRAFT_7 })],
  [
    "a pattern in the older syntax",
    field({ pattern: "^a\\-b$", patternProperties: { "^[\\w-.]+\\_$": {} } }),
  ],
  ["a repeated enum member in draft 7", field({ enum: ["a", "a"] }, { $schema: DRAFT_7 })],
  ["a bound past 2^53", field({ maximum: 2n ** 63n, maxLength: 2n ** 63n })],
  ["fields named like keywords", { properties: { type: {}, $ref: {}, required: {} }, default: { type: 1 } }],
  ["recursion through a property", field({ $ref: "#" })],
  ["a reference into components", field({ $ref: "#/components/a%20b" }, { components: { "a b": {} } })],
  [
    "a reference by $id and anchor",
    field({ $ref: "b.json#c" }, { $defs: { b: { $id: "b.json", $anchor: "c" } } }),
  ],
])("%s is no fault", (_, schema) => {
  expect(schemaFaults(schema)).toEqual([]);
});

test.each([
  [[], "", "must be an object"],
  [field({ type: "str" }), "/properties/a/type", "must be one of array, boolean"],
  [field({ required: true }), "/properties/a/required", "must be of type array"],
  [field("string"), "/properties", 'has "a", which must be a schema'],
  [field({ items: [{}] }), "/properties/a/items", "prefixItems"],
  [field({ exclusiveMinimum: true }), "/properties/a/exclusiveMinimum", "must be of type number"],
  [field({ pattern: "(?P<n>a)" }), "/properties/a/pattern", "must be a regular expression"],
  [{ patternProperties: { "(": {} } }, "/patternProperties", 'has "(", which must be a regular expression'],
  [
    field({ $ref: "#/components/b" }, { components: { b: { minItems: -1 } } }),
    "/components/b/minItems",
    ">= 0",
  ],
  [{ $schema: "http://json-schema.org/draft-03/schema#" }, "/$schema", "must name a supported dialect"],
  [field({ $ref: "#/properties/a" }), "/properties/a/$ref", "must not lead back to itself"],
  [{ anyOf: [{ not: { $ref: "#" } }] }, "/anyOf/0/not/$ref", "must not lead back to itself"],
  [chain(10_000, (next) => next), "/$defs/199/$ref", "more than 200 references"],
  [chain(40, (next) => ({ anyOf: [next, { ...next }] })), "/$defs/28", "more than 10000 subschemas"],
  [JSON.parse(`${'{"not":'.repeat(10_000)}{}${"}".repeat(10_000)}`), "", "deeper than 200 levels"],
])("invalid %#", (schema, at, detail) => {
  expect(schemaFaults(schema)).toEqual([{ kind: "invalid", at, detail: expect.stringContaining(detail) }]);
});

test.each([
  "#/$defs/missing",
  "#nowhere",
  "https://example.invalid/a.json",
  "#/type",
  "#/__proto__",
  "#/%",
  "http://[",
])("%s is unresolved", ($ref) => {
  expect(schemaFaults(field({ $ref }))).toEqual([
    { kind: "unresolved", at: "/properties/a/$ref", detail: $ref },
  ]);
});

test("a pointer starts from the root, not from the nearest $defs", () => {
  const faults = schemaFaults(field({ items: { $ref: "#/$defs/b" }, $defs: { b: {} } }));
  expect(faults).toMatchObject([{ kind: "unresolved", at: "/properties/a/items/$ref" }]);
});

const KEYWORDS =
  `type title format default examples readOnly deprecated const minimum exclusiveMaximum multipleOf
  minLength maxItems minContains uniqueItems items prefixItems additionalItems contains required properties
  additionalProperties propertyNames dependentRequired dependentSchemas allOf anyOf not if else definitions
  unevaluatedProperties`.split(/\s+/);
const { node } = fc.letrec((tie) => ({
  node: fc.dictionary(fc.constantFrom(...KEYWORDS), tie("value"), { maxKeys: 2, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, -1, 1.5, true, null, "string", "a", [], ["a"], ["a", "a"], ["null", "array"], {
      a: ["b"],
    }),
    tie("node"),
    tie("node").map((each) => [each]),
    tie("node").map((each) => ({ a: each })),
  ),
}));

test.each([
  ["2020-12", new Ajv2020(), {}],
  ["draft 7", new Ajv7(), { $schema: DRAFT_7 }],
])("agrees with the meta-schema of %s", (_, ajv, dialect) => {
  fc.assert(
    fc.property(node, (schema) => {
      expect(schemaFaults({ ...schema, ...dialect }).length === 0).toBe(ajv.validateSchema(schema));
    }),
    { seed: 7, numRuns: 4000 },
  );
});
