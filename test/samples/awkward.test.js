import { expect, test } from "vitest";
import { generate, object } from "./support.js";

const BILLION = 1e9;
const text = { type: "string" };
const many = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, make(index)]));
const ref = (index) => ({ $ref: `#/$defs/k${index}` });

test("a recursive schema is entered twice", () => {
  const { texts, codes } = generate(
    object({ name: text, children: { type: "array", items: { $ref: "#" } } }, ["name"]),
  );
  expect(texts["t/children/0/name:null"]).toBe('{"name":"name-1","children":[{"name":null}]}');
  expect(Object.keys(texts).filter((id) => id.includes("/0/children/0/"))).toEqual([]);
  expect(codes).toEqual([]);
});

test("a required recursive field ends in its other branch", () => {
  const { samples, isValid } = generate(
    object({ next: { anyOf: [{ $ref: "#" }, { type: "null" }] } }, ["next"]),
  );
  expect(isValid(samples[0])).toBe(true);
});

test.each([
  ["a field that must hold itself", object({ next: { $ref: "#" } }, ["next"])],
  ["a minLength of a billion", object({ a: { ...text, minLength: BILLION } }, ["a"])],
  ["a minItems of a billion", object({ a: { type: "array", minItems: BILLION } }, ["a"])],
  ["a minProperties of a billion", object({}, [], { minProperties: BILLION })],
  [
    "a pattern of a billion characters",
    object({ a: { ...text, pattern: "^((a{1000}){1000}){1000}$" } }, ["a"]),
  ],
  ["bounds that cross", object({ a: { type: "integer", minimum: 2, maximum: 1 } }, ["a"])],
  [
    "required fields that double at each of 60 levels",
    {
      ...ref(0),
      $defs: many(61, (at) => (at === 60 ? text : object({ a: ref(at + 1), b: ref(at + 1) }, ["a", "b"]))),
    },
  ],
  [
    "10,000 required levels through $ref",
    { ...ref(0), $defs: many(10_001, (at) => (at === 10_000 ? text : object({ a: ref(at + 1) }, ["a"]))) },
  ],
])("%s has no base, and a notice says so", (_, schema) => {
  expect(generate(schema)).toMatchObject({ samples: [], codes: ["no-base-sample"] });
});

test("huge bounds on optional fields cost the other fields nothing", () => {
  const cube = { type: "array", minItems: 1000, items: { type: "array", minItems: 1000, items: text } };
  const schema = object({
    a: { ...text, minLength: BILLION },
    b: { ...text, maxLength: BILLION },
    cube,
    z: text,
  });
  const { texts, notices } = generate(schema);
  expect(texts["t/z:valid"]).toBe('{"z":"z-1"}');
  expect(notices).toMatchObject([
    { code: "fields-unreached", facts: { list: "a, cube" } },
    { code: "bounds-untried", facts: { list: "b (maxLength)" } },
  ]);
});

test("10,000 optional levels through $ref are cut, and can be judged", () => {
  const $defs = many(10_001, (at) => (at === 10_000 ? text : object({ a: ref(at + 1) })));
  const { samples, codes, isValid } = generate({ ...ref(0), $defs });
  expect(codes).toEqual(["fields-capped"]);
  expect(samples.filter(({ scenario }) => scenario === "valid").map(isValid)).toEqual(Array(32).fill(true));
});

test("unions that multiply are cut", () => {
  const choice = (at) => ({
    anyOf: [object({ [`a${at}`]: text }, [`a${at}`]), object({ [`b${at}`]: text }, [`b${at}`])],
  });
  const { samples, codes, isValid } = generate({ type: "object", allOf: Object.values(many(30, choice)) });
  expect(isValid(samples[0])).toBe(true);
  expect(codes).toContain("fields-capped");
});

test("optional fields that double at each level are cut", () => {
  const $defs = many(31, (at) => (at === 30 ? text : object({ a: ref(at + 1), b: ref(at + 1) })));
  expect(generate({ ...ref(0), $defs }).codes).toContain("fields-capped");
});

test("a pattern that backtracks loses only the samples that make it", () => {
  const { samples, texts, notices, isValid } = generate(
    object({ a: { ...text, pattern: "^(\\w+\\s?)+$", minLength: 50 }, z: text }, ["a"]),
  );
  expect(texts["t/z:valid"]).toBe(`{"a":"a${"x".repeat(49)}","z":"z-1"}`);
  expect(notices.at(-1)).toMatchObject({ code: "pattern-slow", facts: { list: "^(\\w+\\s?)+$" } });
  expect(samples.filter(isValid).length).toBeGreaterThan(3);
});

test("__proto__, a/b and Korean are names like any other", () => {
  const names = ["__proto__", "a/b", "이름", "주소", "toString"];
  const { samples, texts, isValid } = generate(
    object(Object.fromEntries(names.map((name) => [name, text])), names),
  );
  const base = JSON.parse(samples[0].text);
  expect(Object.keys(base)).toEqual(names);
  expect(new Set(Object.values(base)).size).toBe(5);
  expect(Object.keys(texts)).toEqual(
    expect.arrayContaining(["t/__proto__:null", "t/a~1b:null", "t/이름:null"]),
  );
  expect(samples.filter(({ scenario }) => scenario === "missing").map(isValid)).toEqual(Array(5).fill(false));
});

test("past the cap on text, each scenario and most fields keep a sample", () => {
  const fields = many(1000, () => ({ type: "integer" }));
  const { samples, notices } = generate(object(fields, Object.keys(fields)));
  expect(samples[0].id).toBe("t:base");
  expect(samples.reduce((sum, { text = "" }) => sum + text.length, 0)).toBeLessThan(8_500_000);
  expect(new Set(samples.map(({ scenario }) => scenario)).size).toBe(18);
  expect(new Set(samples.map(({ path }) => path)).size).toBeGreaterThan(600);
  expect(notices).toMatchObject([
    { code: "samples-capped", facts: { kept: String(samples.length), all: "14004" } },
  ]);
});
