import { expect, test } from "vitest";
import { schemaRewritten } from "../../src/rules/layers/schema-rewritten.ts";
import { Reference } from "../../src/schema/reference.ts";
import { truth } from "./support.js";

function judged(schema, shown) {
  const layers = [{ id: "host", shownSchemas: { t: shown } }];
  const [hit] = schemaRewritten.check({ tool: { name: "t" }, reference: new Reference(schema), layers });
  return hit && `${hit.severity ?? "warning"} ${hit.variant} ${hit.path ?? ""}`.trim();
}

test.each([
  ["anthropic", "limit_optional", undefined],
  ["langchain", "nested_search", undefined],
  ["mastra", "nested_search", undefined],
  ["openai-agents:strict", "limit_required", undefined],
  ["mastra@1.0.0", "nested_search", undefined],
  ["vercel", "create_event", "note closed"],
  ["vercel", "open_map", "warning sealed"],
  ["openai-agents", "limit_required", "warning opened"],
  ["openai-agents:strict", "create_event", "warning required /attendees"],
  ["mastra@1.0.0", "limit_required", "warning hidden /limit"],
  ["mastra@1.0.0", "create_event", "warning lost /title"],
  ["langchain@1.1.4", "nested_search", "warning lost /cursor"],
])("what %s shows of %s: %s", (host, tool, expected) => {
  expect(judged(truth.tools[tool], truth.hosts[host].shown[tool])).toBe(expected);
});

test("null for absent properties, and a wider type beside a constant, are only spelling", () => {
  expect(judged({ type: "object" }, { type: "object", properties: null, required: null })).toBeUndefined();
  const holding = (kind) => ({ type: "object", properties: { kind } });
  const shown = holding({ const: "a", type: ["string", "number", "null"] });
  expect(judged(holding({ const: "a" }), shown)).toBeUndefined();
  expect(judged(holding({ const: "b" }), shown)).toBe("warning changed /kind");
});

test("a recursive schema is followed to its end", () => {
  const tree = (name) => ({
    type: "object",
    properties: { name, children: { type: "array", items: { $ref: "#" } } },
  });
  expect(judged(tree({ type: "string" }), tree({ type: "string" }))).toBeUndefined();
  expect(judged(tree({ type: "string" }), tree({ type: "number" }))).toBe("warning changed /name");
});

test("a reference whose target the host left out is a broken schema", () => {
  const { $defs: _, ...withoutTargets } = truth.tools.nested_search;
  expect(judged(truth.tools.nested_search, withoutTargets)).toBe("warning broken");
});
