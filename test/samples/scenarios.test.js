import { describe, expect, test } from "vitest";
import { generate, object, variations } from "./support.js";

describe("one field", () => {
  test("an integer with bounds and a default", () => {
    expect(variations({ type: "integer", minimum: 2, maximum: 50, default: 20 })).toEqual({
      valid: "10",
      default: "20",
      null: "null",
      empty: '""',
      zero: "0",
      "at-minimum": "2",
      "below-minimum": "1",
      "between-bounds": "38",
      "at-maximum": "50",
      "above-maximum": "51",
      fraction: "10.5",
      "big-integer": "9007199254740993",
      "point-zero": "10.0",
      "boolean-for-number": "true",
      "quoted-number": '"10"',
      "wrong-type": '"f-1"',
    });
  });

  test("a string with lengths", () => {
    expect(variations({ type: "string", minLength: 2, maxLength: 6 })).toEqual({
      valid: '"f-1"',
      null: "null",
      empty: '""',
      zero: "0",
      "at-min-length": '"ax"',
      "too-short": '"a"',
      "at-max-length": '"fxxx-1"',
      "too-long": '"fxxxx-1"',
      "number-like": '"123"',
      "json-like": '"{\\"a\\":1}"',
      padded: '" f-1 "',
      "letters-only": '"fx"',
      slash: '"f/p1"',
      korean: '"f회의"',
      "korean-decomposed": '"f\u1112\u116c\u110b\u1174"',
      emoji: '"f🙂"',
      "object-for-string": '{"a":1}',
      "wrong-type": "10",
    });
  });

  test("a boolean", () => {
    expect(variations({ type: "boolean", default: false })).toEqual({
      true: "true",
      false: "false",
      null: "null",
      empty: '""',
      zero: "0",
      "quoted-true": '"true"',
      "quoted-false": '"false"',
      "wrong-type": '"f-1"',
    });
  });

  test.each([
    ["an enum", { type: "string", enum: ["asc", "desc"] }],
    ["a union of constants", { anyOf: [{ const: "asc" }, { const: "desc" }] }],
  ])("%s", (_, schema) => {
    expect(variations(schema)).toEqual({
      "enum=asc": '"asc"',
      "enum=desc": '"desc"',
      null: "null",
      empty: '""',
      zero: "0",
      "wrong-case": '"ASC"',
      "enum-miss": '"f-1"',
      "object-for-string": '{"a":1}',
      "wrong-type": "10",
    });
  });

  test("an array with counts and unique items", () => {
    const schema = { type: "array", items: { type: "integer" }, minItems: 2, maxItems: 3, uniqueItems: true };
    expect(variations(schema)).toMatchObject({
      valid: "[10,11]",
      "too-few-items": "[10]",
      "at-max-items": "[10,11,12]",
      "too-many-items": "[10,11,12,13]",
      "scalar-for-array": "10",
      "json-text": '"[10,11]"',
    });
  });

  test.each([
    [{ type: "integer", exclusiveMinimum: 3, exclusiveMaximum: 9 }, ["4", "3", "8", "9"]],
    [{ type: "number", exclusiveMinimum: 1, exclusiveMaximum: 2 }, ["1.1", "1", "1.9", "2"]],
    [{ type: "integer", minimum: 7, maximum: 33, multipleOf: 5 }, ["10", "5", "30", "35"]],
    [{ type: "number", minimum: 0.3, maximum: 0.7, multipleOf: 0.1 }, ["0.3", "0.2", "0.7", "0.8"]],
    [{ type: "integer", minimum: -9n, maximum: -2n }, ["-9", "-10", "-2", "-1"]],
  ])("bounds %#", (schema, expected) => {
    const found = variations(schema);
    const ends = [
      found["at-minimum"] ?? found.valid,
      found["below-minimum"],
      found["at-maximum"],
      found["above-maximum"],
    ];
    expect(ends).toEqual(expected);
  });

  test("the bounds that zod gives every integer are left to big-integer", () => {
    const found = variations({ type: "integer", minimum: -(2 ** 53 - 1), maximum: 2 ** 53 - 1 });
    expect(Object.keys(found).filter((name) => /imum|big/.test(name))).toEqual(["big-integer"]);
  });

  test("pattern and format misses", () => {
    expect(variations({ type: "string", pattern: "^[A-Z]{3}-\\d+$" })).toMatchObject({
      valid: '"AAA-1"',
      "pattern-miss": '"!AA-1"',
    });
    expect(variations({ type: "string", format: "uri" })).toMatchObject({
      valid: '"https://example.invalid/f-1"',
      "format-miss": '"not-uri"',
    });
  });

  test("a plain value is never the default", () => {
    expect(variations({ type: "integer", default: 10 }).valid).toBe("11");
    expect(variations({ type: "string", default: "f-1" }).valid).toBe('"f-2"');
  });

  test("an example is used, unless it may name a host", () => {
    expect(variations({ type: "string", examples: ["shoes"] }).valid).toBe('"shoes"');
    expect(variations({ type: "string", examples: ["api.github.com"] }).valid).toBe('"f-1"');
  });
});

describe("a tool", () => {
  const editFile = object(
    {
      path: { type: "string" },
      edits: { type: "array", items: object({ oldText: { type: "string" } }, ["oldText"]) },
      dryRun: { type: "boolean", default: false },
    },
    ["path", "edits"],
  );

  test("the base is first and holds only what is required; the others add the least", () => {
    const { samples, texts, notices } = generate(editFile);
    expect(samples[0]).toEqual({
      id: "t:base",
      tool: "t",
      text: '{"path":"path-1","edits":[]}',
      origin: "generated",
      scenario: "base",
      path: "",
    });
    expect(texts).toMatchObject({
      "t:no-arguments": undefined,
      "t:unknown-key": '{"path":"path-1","edits":[],"unknown_key":"unknown-1"}',
      "t/path:missing": '{"edits":[]}',
      "t/edits:missing": '{"path":"path-1"}',
      "t/dryRun:missing": '{"path":"path-1","edits":[]}',
      "t/dryRun:misspelled": '{"path":"path-1","edits":[],"dry_run":true}',
      "t/edits/0/oldText:null": '{"path":"path-1","edits":[{"oldText":null}]}',
      "t/edits/0/oldText:misspelled": '{"path":"path-1","edits":[{"old_text":"edits-old-text-1"}]}',
    });
    expect(notices).toEqual([]);
  });

  test("the path of an unknown or misspelled key is the key that was sent", () => {
    const paths = Object.fromEntries(generate(editFile).samples.map(({ id, path }) => [id, path]));
    expect(paths).toMatchObject({
      "t/dryRun:misspelled": "/dry_run",
      "t/edits/0:unknown-key": "/edits/0/unknown_key",
      "t/edits/0/oldText:null": "/edits/0/oldText",
    });
  });

  test("a misspelling goes the other way too, is not the default, and is never another field's name", () => {
    const flag = { type: "boolean", default: true };
    const { texts } = generate(object({ keep_going: flag, tag: flag, tags: flag }));
    expect(texts["t/keep_going:misspelled"]).toBe('{"keepGoing":false}');
    expect(texts).not.toHaveProperty("t/tag:misspelled");
  });

  test("names and descriptions give plausible values on reserved hosts", () => {
    const text = { type: "string" };
    const fields = { webhookUrl: text, email: text, host: text, ip: text, due_date: text };
    const schema = object({ ...fields, to: { ...text, description: "The URL to open" } }, [
      ...Object.keys(fields),
      "to",
    ]);
    expect(JSON.parse(generate(schema).samples[0].text)).toEqual({
      webhookUrl: "https://example.invalid/webhook-url-1",
      email: "email-1@example.com",
      host: "host-1.example.invalid",
      ip: "192.0.2.1",
      due_date: "2030-01-15",
      to: "https://example.invalid/to-1",
    });
  });

  test("reaches through $ref, unions, maps and tuples", () => {
    const count = { $ref: "#/$defs/count" };
    const tagged = (kind, key) => object({ kind: { const: kind }, [key]: count }, ["kind", key]);
    const { texts } = generate(
      object(
        {
          shape: { oneOf: [tagged("circle", "radius"), tagged("square", "side")] },
          scores: { type: "object", additionalProperties: count, propertyNames: { pattern: "^[A-Z]{2}$" } },
          pair: { type: "array", prefixItems: [{ type: "string" }, count], items: false },
        },
        [],
        { $defs: { count: { type: "integer", maximum: 30 } } },
      ),
    );
    expect(texts).toMatchObject({
      "t/shape/radius:above-maximum": '{"shape":{"kind":"circle","radius":31}}',
      "t/shape/side:above-maximum": '{"shape":{"kind":"square","side":31}}',
      "t/shape/kind:missing+2": '{"shape":{"side":10}}',
      "t/scores/AA:above-maximum": '{"scores":{"AA":31}}',
      "t/pair/1:above-maximum": '{"pair":["pair-1",31]}',
      "t/pair:too-many-items": '{"pair":["pair-1",11,"pair-3"]}',
    });
  });

  test("a field brings along those that depend on it", () => {
    const schema = object({ a: { type: "integer" }, b: { type: "integer" } }, [], {
      dependentRequired: { a: ["b"] },
    });
    expect(generate(schema).texts["t/a:valid"]).toBe('{"a":10,"b":10}');
  });

  test.each([
    ["not", object({ a: { type: "integer", not: { const: 10 } } }, ["a"]), '{"a":11}'],
    [
      "oneOf",
      object({ a: { oneOf: [{ type: "integer" }, { type: "number", maximum: 10 }] } }, ["a"]),
      '{"a":11}',
    ],
    [
      "if",
      object({ a: { const: 1 } }, ["a"], { if: { required: ["c"] }, else: { required: ["b"] } }),
      '{"a":1,"c":"c-1"}',
    ],
    ["contains", object({ a: { type: "array", contains: { const: 7 } } }, ["a"]), '{"a":[7]}'],
    ["minProperties", object({ a: { type: "boolean" } }, [], { minProperties: 1 }), '{"a":false}'],
    [
      "a choice of required keys",
      object({}, [], { anyOf: [{ required: ["a"] }, { required: ["b"] }] }),
      '{"a":"a-1"}',
    ],
  ])("finds a base under %s", (_, schema, base) => {
    expect(generate(schema).samples[0].text).toBe(base);
  });

  test("an example is the base, to the letter", () => {
    const { texts } = generate(editFile, '{ "path": "a b", "edits": [{ "oldText": "x" }], "n": 1.0 }');
    expect(texts["t:base"]).toBe('{"path":"a b","edits":[{"oldText":"x"}],"n":1.0}');
    expect(texts["t/edits/0/oldText:zero"]).toBe('{"path":"a b","edits":[{"oldText":0}],"n":1}');
  });

  test("an example that breaks the schema is named and not used", () => {
    const { codes, texts } = generate(editFile, '{"path":1}');
    expect(codes).toEqual(["example-invalid"]);
    expect(texts["t:base"]).toBe('{"path":"path-1","edits":[]}');
  });

  test("only the base guesses at a format that nobody knows", () => {
    const odd = { type: "string", format: "isbn" };
    const { samples, notices } = generate(object({ a: odd, b: odd }, ["a"]));
    expect(samples[0].text).toBe('{"a":"a-1"}');
    const strings = samples.flatMap(({ text = "{}" }) => [JSON.parse(text).a, JSON.parse(text).b]);
    expect(new Set(strings.filter((value) => typeof value === "string"))).toEqual(new Set(["a-1"]));
    expect(notices).toMatchObject([{ code: "fields-unreached", facts: { list: "b" } }]);
  });
});
