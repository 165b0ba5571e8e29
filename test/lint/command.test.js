import { join } from "node:path";
import { expect, test } from "vitest";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";

const limit = {
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, default: 20 } },
  required: ["limit"],
};
const file = join(scratch({ "limit.json": JSON.stringify(limit) }), "limit.json");

test("a finding points at the schema, and shows the fix in zod and in JSON Schema", async () => {
  const { code, stdout } = await argproof(["lint", "--tools", file]);
  expect(code).toBe(0);
  expect(stdout).toContain("limit is required, yet defaults to 20.");
  expect(stdout).toContain("/properties/limit");
  expect(stdout).toMatch(/zod: +z\.toJSONSchema\(Input, \{ io: "input" \}\)\n +JSON Schema: /);
});

test("profiles give a table of tools by providers, and exit 1", async () => {
  const { code, stdout } = await argproof(["lint", "--tools", file, "--profile", "anthropic,openai-strict"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/anthropic +openai-strict\n +limit +none known +1 error/);
});

test("an unknown profile gets the nearest name", async () => {
  const { code, stderr } = await argproof(["lint", "--tools", file, "--profile", "gemeni"]);
  expect(code).toBe(2);
  expect(stderr).toContain('Did you mean "gemini"?');
});

test("an audit shows which empty listings hide parameters", async () => {
  const { run } = await argproofJson(["audit", "--", ...server("lint/empty.js")]);
  const found = run.findings.filter(({ rule }) => rule === "schema-empty");
  expect(found.map(({ tool, variant }) => [tool, variant])).toEqual([
    ["union", "rejected"],
    ["range", "rejected"],
    ["either", "rejected"],
    ["paged", "filled"],
  ]);
});
