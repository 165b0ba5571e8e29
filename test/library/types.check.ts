// Compiled by types.test.js, and never run.
import { Server as Server1 } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import type {
  CallToolRequest,
  ListToolsResult,
  CallToolResult as Result1,
} from "@modelcontextprotocol/sdk/types.js";
import {
  type InputRequiredResult,
  McpServer,
  type CallToolResult as Result2,
  Server,
} from "@modelcontextprotocol/server";
import { type Args, defineInput, defineTool, enforce, type Input, type Policy, register } from "argproof";
import { type } from "arktype";
import { FastMCP } from "fastmcp";
import * as v from "valibot";
import { expectTypeOf } from "vitest";
import { z } from "zod";

declare function argsOf<Value>(input: Input<Value>): Value;
const done = () => ({ content: [] });

const Search = z.object({
  query: z.string().transform((text) => text.length),
  limit: z.number().default(20),
  sort: z.enum(["new", "top"]).optional(),
});
type Search = { query: number; limit: number; sort?: "new" | "top" | undefined };

expectTypeOf(argsOf(defineInput(Search))).toEqualTypeOf<Search>();
expectTypeOf(argsOf(defineInput(Search.shape, { onNull: "missing" }))).toEqualTypeOf<Search>();
expectTypeOf<Args<typeof Search>>().toEqualTypeOf<Search>();
expectTypeOf(argsOf(defineInput(v.object({ limit: v.optional(v.number(), 20) })))).toEqualTypeOf<{
  limit: number;
}>();
expectTypeOf(argsOf(defineInput(type({ limit: "number = 20" })))).toEqualTypeOf<{ limit: number }>();
expectTypeOf(
  argsOf(defineInput(z.union([z.object({ a: z.string() }), z.object({ b: z.null() })]))),
).toEqualTypeOf<{ a: string } | { b: null }>();

const Order = {
  type: "object",
  properties: {
    id: { type: "string" },
    limit: { type: "integer", default: 20 },
    state: { enum: ["open", "shut"] },
    note: { type: ["string", "null"] },
    lines: { type: "array", items: { $ref: "#/$defs/line" } },
    labels: { type: "object", additionalProperties: { anyOf: [{ type: "boolean" }, { const: 1 }] } },
  },
  required: ["id"],
  $defs: { line: { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] } },
} as const;

expectTypeOf(argsOf(defineInput(Order))).toEqualTypeOf<{
  id: string;
  limit: number;
  state?: "open" | "shut";
  note?: string | null;
  lines?: { sku: string }[];
  labels?: { [key: string]: boolean | 1 };
}>();
expectTypeOf(argsOf(defineInput(JSON.parse("{}")))).toEqualTypeOf<Record<string, unknown>>();

// A default can't be counted on where the policy may leave it out.
declare const unknownPolicy: Policy;
const Paged = z.object({ pages: z.array(z.object({ size: z.number().default(1), id: z.string() })) });
type Unfilled = { pages: { size?: number; id: string }[] };
expectTypeOf(argsOf(defineInput(Order, { onMissing: "keep" })).limit).toEqualTypeOf<number | undefined>();
expectTypeOf(
  argsOf(defineInput(Paged, { fields: { "/pages": { onMissing: "keep" } } })),
).toEqualTypeOf<Unfilled>();
expectTypeOf(argsOf(defineInput(Paged.shape, unknownPolicy))).toEqualTypeOf<Unfilled>();
expectTypeOf(argsOf(defineInput(Paged, { fields: { "/pages": { onNull: "missing" } } }))).toEqualTypeOf<
  z.output<typeof Paged>
>();

const search = defineTool({
  name: "search",
  input: Search,
  policy: { onQuoted: "convert" },
  authorize(args, { authInfo }) {
    expectTypeOf(args).toEqualTypeOf<Search>();
    return authInfo?.scopes.includes("read") || "Needs read.";
  },
  async handler(args) {
    expectTypeOf(args).toEqualTypeOf<Search>();
    return { content: [{ type: "text", text: "found" }] };
  },
});

declare const sdkHandlers: [() => Result1, () => Promise<Result2 | InputRequiredResult>];
const others = sdkHandlers.map((handler) => defineTool({ name: "other", input: {}, handler }));

const info = { name: "types", version: "1" };
for (const server of [new McpServer(info), new Server(info), new McpServer1(info), new Server1(info)]) {
  register(server, [search, ...others], { onEvidence: (record) => console.error(record.verdict) });
}

declare const fallback: {
  list: () => Promise<ListToolsResult>;
  call: (request: CallToolRequest) => Promise<Result1>;
};
register(new Server1(info), [search], { fallback });

// @ts-expect-error: no such choice
defineInput(Search, { onNull: "drop" });
// @ts-expect-error: no such key
defineInput(Search, { onNull: "missing", onQuote: "convert" });
// @ts-expect-error: no such field
defineTool({ name: "a", input: Search, handler: ({ limt }) => done(limt) });
// @ts-expect-error: a handler can't claim another type than the declared one
defineTool({ name: "a", input: Search, handler: (_args: { query: string }) => done() });
// @ts-expect-error: authorize must answer
defineTool({ name: "a", input: Search, authorize: () => {}, handler: done });
// @ts-expect-error: no result
defineTool({ name: "a", input: Search, handler: () => "found" });
// @ts-expect-error: no server
register({}, [search]);

enforce(new McpServer1({ name: "a", version: "1" }), { onQuoted: "convert" }, { tools: { search: {} } });
enforce(new Server({ name: "a", version: "1" }));
// @ts-expect-error A policy has no such choice.
enforce(new Server({ name: "a", version: "1" }), { onQuoted: "yes" });

// Frameworks infer a handler's arguments from `defineInput`.
const searched = (args: Search) => ({ content: [], structuredContent: args });
new McpServer({ name: "a", version: "1" }).registerTool("s", { inputSchema: defineInput(Search) }, (args) =>
  searched(args),
);
new McpServer1({ name: "a", version: "1" }).registerTool("s", { inputSchema: defineInput(Search) }, (args) =>
  searched(args),
);
new FastMCP({ name: "a", version: "1.0.0" }).addTool({
  name: "s",
  parameters: defineInput(Search),
  execute: async (args) => String(args.limit.toFixed()),
});

const Total = z.object({ total: z.number(), unit: z.enum(["kg", "g"]) });
const totalled = defineTool({
  name: "total",
  input: { fail: z.boolean() },
  outputSchema: Total,
  async handler({ fail }, { sdk, notify }) {
    await sdk.sendNotification?.({ method: "notifications/message", params: { level: "info" } });
    await sdk.mcpReq?.notify({ method: "notifications/message" });
    await notify({ method: "notifications/message" });
    return fail
      ? { content: [], isError: true }
      : { content: [], structuredContent: { total: 1, unit: "kg" } };
  },
});
expectTypeOf((await totalled.call({})).structuredContent).toEqualTypeOf<z.infer<typeof Total> | undefined>();
register(new Server({ name: "a", version: "1" }), [totalled]);
defineTool({
  name: "total",
  input: {},
  outputSchema: { type: "object", properties: { total: { type: "number" } }, required: ["total"] },
  // @ts-expect-error The total is a number.
  handler: () => ({ content: [], structuredContent: { total: "1" } }),
});
defineTool({
  name: "total",
  input: {},
  outputSchema: Total,
  handler: () => ({ content: [{ type: "text", text: "1 g" }], structuredContent: { total: 1, unit: "g" } }),
});
// @ts-expect-error The structured content is missing.
defineTool({ name: "total", input: {}, outputSchema: Total, handler: done });
