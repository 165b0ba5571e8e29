import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/common/errors.ts";
import { readToolList } from "../../src/inputs/tool-list.ts";
import { scratch } from "../support/cli.js";

const inputSchema = { type: "object", properties: { q: { type: "string" } } };
const tool = { name: "search", inputSchema };
const read = (content, name = "search.json") =>
  readToolList(
    join(scratch({ [name]: typeof content === "string" ? content : JSON.stringify(content) }), name),
  );

test.each([
  ["a result", { tools: [tool] }],
  ["a whole reply", { jsonrpc: "2.0", id: 1, result: { tools: [tool] } }],
  ["an array", [tool]],
  ["one tool", tool],
  ["one schema", inputSchema],
  [
    "a byte order mark, a comment and a trailing comma",
    `\ufeff// saved by hand\r\n[${JSON.stringify(tool)},]`,
  ],
])("reads %s", (_, content) => {
  expect(read(content)).toEqual([tool]);
});

test("a schema's file name becomes a plain tool name", () => {
  expect(read(inputSchema, "limit.schema.json")[0].name).toBe("limit");
  expect(read(inputSchema, "내 스키마.json")[0].name).toBe("schema");
});

test("a tool without a schema is left to the rules", () => {
  expect(read([{ name: "bare" }, tool])).toEqual([{ name: "bare", inputSchema: null }, tool]);
});

test.each([
  ["", /is empty/],
  ['{\n"tools": [}', /search\.json:2:11: not valid JSON/],
  ["42", /not a tool list\. Expected a tools\/list result/],
  [{ name: "app", type: "module" }, /not a tool list/],
  [{ tools: [] }, /lists no tools/],
  [[tool, "search"], /entry 2 is not a tool/],
  [[{ inputSchema }], /entry 1 has no "name"/],
  [[{ name: "search", input_schema: inputSchema }], /"input_schema" where an MCP tool has "inputSchema"/],
  [{ jsonrpc: "2.0", id: 1, error: { code: -32601 } }, /JSON-RPC error/],
  [{ mcpServers: {} }, /--config/],
  ["[".repeat(50_000) + "]".repeat(50_000), /nested too deeply/],
])("refuses bad input, case %#", (content, message) => {
  expect(() => read(content)).toThrow(message);
  expect(() => read(content)).toThrow(InputError);
});

test("a tool keeps its annotations, which diff and the baseline compare", () => {
  const annotations = { readOnlyHint: true };
  expect(read([{ ...tool, annotations }])).toEqual([{ ...tool, annotations }]);
});
