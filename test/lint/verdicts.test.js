import { expect, test } from "vitest";
import { withDeadline } from "../../src/common/deadline.ts";
import { Shapes } from "../../src/schema/shapes.ts";
import { argproof, scratch } from "../support/cli.js";
import { lint, object } from "./support.js";

const closed = (field) => object({ a: field }, { required: ["a"], additionalProperties: false });
const refused = (profile, name, field) =>
  lint("provider-unsupported", closed(field), { name, profiles: [profile] }).map(
    ({ severity, variant, schemaPath }) => `${severity} ${variant} ${schemaPath ?? ""}`.trim(),
  );
const text = { type: "string" };

test.each([
  ["openai-strict", "t", { oneOf: [text, { type: "number" }] }, ["error keyword /properties/a/oneOf"]],
  [
    "openai-strict",
    "t",
    { type: "array", items: text, uniqueItems: true },
    ["error keyword /properties/a/uniqueItems"],
  ],
  ["openai-strict", "t", { type: "array" }, ["error no-items /properties/a"]],
  ["openai-strict", "t", { anyOf: [text, { type: "null" }] }, []],
  ["openai-strict", "files.read", text, ["error tool-name"]],
  ["openai-strict", "a".repeat(65), text, ["error tool-name"]],
  ["openai-strict", "a".repeat(64), text, []],
  ["anthropic", "files.read", text, ["error tool-name"]],
  ["anthropic-strict", "files.read", text, ["error tool-name"]],
  ["anthropic", "a".repeat(65), text, []],
])("%s on %s with %j", (profile, name, field, expected) => {
  expect(refused(profile, name, field)).toEqual(expected);
});

test.each([
  [{ type: "integer", minimum: -(2n ** 63n), exclusiveMaximum: 2 ** 63 }, ["minimum -9223372036854775808"]],
  [{ type: ["integer", "null"], minimum: 0, maximum: 2n ** 64n - 1n }, ["maximum 18446744073709551615"]],
  [{ type: "integer", minimum: -Number.MAX_SAFE_INTEGER, exclusiveMaximum: 2 ** 53 }, []],
  [{ type: "number", maximum: Number.MAX_VALUE }, []],
])("bound-too-large, case %#", (field, expected) => {
  const found = lint("bound-too-large", closed(field));
  expect(found.map(({ facts }) => `${facts.keyword} ${facts.value}`)).toEqual(expected);
});

test("no two JUnit cases share a class and a name", async () => {
  const inputSchema = object(
    { o: { type: "object" }, n: { type: "integer", minimum: 1, maximum: 2 } },
    { anyOf: [{ required: ["o"] }] },
  );
  const cwd = scratch({
    "tools.json": JSON.stringify([
      { name: "t", inputSchema },
      { name: "t", inputSchema },
    ]),
  });
  const flags = ["--profile", "openai-strict,anthropic-strict", "--format", "junit"];
  const { stdout } = await argproof(["lint", "--tools", "tools.json", ...flags], { cwd });
  const names = stdout.match(/classname="[^"]*" name="[^"]*"/g);
  expect(names).toContain('classname="t" name="provider-unsupported /o (openai-strict) open-object"');
  expect(names).toEqual([...new Set(names)]);
});

test("a deadline that cuts the reading of a schema short leaves nothing half read", () => {
  let hangs = true;
  const inner = {
    get anyOf() {
      while (hangs);
      return [{ type: "string" }];
    },
  };
  const schema = { allOf: [inner], description: "A filter" };
  const shapes = new Shapes(schema);
  expect(() => withDeadline(20, () => shapes.of(schema))).toThrow();
  hangs = false;
  expect(shapes.of(schema)).toEqual([{ type: "string", description: "A filter" }]);
});
