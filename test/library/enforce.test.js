import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";
import { defineInput, defineTool, enforce, register } from "argproof";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod3";
import { SERVERS, text } from "./servers.js";

const echo = (args) => ({ content: [{ type: "text", text: JSON.stringify(args ?? null) }] });
const received = (result) => (result.isError ? text(result) : JSON.parse(text(result)));
const caller = (client) => async (name, args) => received(await client.callTool({ name, arguments: args }));

const PURGE = {
  type: "object",
  properties: {
    id: { type: "string" },
    dryRun: { type: "boolean", default: true },
    limit: { type: "integer" },
  },
  required: ["id"],
};
const [MCP1, LOW1, MCP2] = SERVERS;

/** A low-level server that checks nothing. `schemas` may be changed later. Each tool is a page of its own. */
function addHandlers(kind, server, schemas) {
  const [list, call] = kind.name.startsWith("1")
    ? [ListToolsRequestSchema, CallToolRequestSchema]
    : ["tools/list", "tools/call"];
  server.registerCapabilities({ tools: { listChanged: true } });
  server.setRequestHandler(list, ({ params }) => {
    const tools = Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema }));
    const next = Number(params?.cursor ?? 0) + 1;
    return { tools: [tools[next - 1]], nextCursor: next < tools.length ? String(next) : undefined };
  });
  server.setRequestHandler(call, ({ params }) => echo(params.arguments));
}

async function lowLevel(schemas, policy, options) {
  const server = LOW1.create();
  addHandlers(LOW1, server, schemas);
  enforce(server, policy, options);
  return caller(await LOW1.connect(server));
}

function stderr() {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.flat();
}

describe.each(SERVERS)("enforce on a $name", (kind) => {
  const purge = () =>
    z.object({ id: z.string(), dryRun: z.boolean().default(true), limit: z.int().optional() });

  async function serve(when, policy) {
    const server = kind.create();
    const schemas = { other: { type: "object" }, purge: PURGE };
    if (when === "before") enforce(server, policy);
    const tool = kind.isLowLevel
      ? addHandlers(kind, server, schemas)
      : server.registerTool("purge", { inputSchema: purge() }, echo);
    if (when === "after") enforce(server, policy);
    const client = await kind.connect(server);
    return { server, schemas, tool, client, call: caller(client) };
  }

  test.each(["before", "after"])(
    "checks a tool when called %s it is registered, with no listing first",
    async (when) => {
      const { call } = await serve(when, { onQuoted: "convert" });
      expect(await call("purge", { id: "a", dry_run: true, limit: 1.5 })).toMatch(
        /^Invalid arguments for purge\. The tool did not run\. .*\n- \/limit: must be an integer; got number\n- \/dry_run: is not a known key\. Did you mean "dryRun"\?$/,
      );
      expect(await call("purge", { id: "10", dryRun: "false" })).toEqual({ id: "10", dryRun: false });
      // Only the SDK's own validator fills the default, as it did before.
      expect(await call("purge", { id: "a" })).toEqual(
        kind.isLowLevel ? { id: "a" } : { id: "a", dryRun: true },
      );
    },
  );

  test("lists the schema as it is enforced, with the policy", async () => {
    const { client } = await serve("after", { onNull: "missing" });
    const { tools } = await client.listTools(kind.isLowLevel ? { cursor: "1" } : undefined);
    expect(tools[0].inputSchema).toMatchObject({ additionalProperties: false, required: ["id"] });
    expect(tools[0]._meta).toEqual({
      "argproof/policy": {
        onNull: "missing",
        onEmptyString: "keep",
        onQuoted: "keep",
        onUnknownKey: "reject",
      },
    });
  });

  test("follows a schema that changes", async () => {
    const { server, schemas, tool, call } = await serve("after");
    expect(await call("purge", { name: "a" })).toMatch(/\/name: is not a known key/);
    if (kind.isLowLevel) {
      schemas.purge = { type: "object", properties: { name: { type: "string" } } };
      await server.sendToolListChanged();
    } else
      tool.update({ paramsSchema: kind === MCP1 ? { name: z.string() } : z.object({ name: z.string() }) });
    expect(await call("purge", { name: "a" })).toEqual({ name: "a" });
  });

  test("leaves a library tool to its own policy", async () => {
    const server = kind.create();
    enforce(server);
    register(server, [
      defineTool({ name: "purge", input: PURGE, policy: { onQuoted: "convert" }, handler: echo }),
    ]);
    const call = caller(await kind.connect(server));
    expect(await call("purge", { id: "a", limit: "3" })).toEqual({ id: "a", limit: 3, dryRun: true });
  });

  test("an unlisted tool is not found", async () => {
    const { call } = await serve("after");
    expect(await call("purgee", {}).catch(String)).toMatch(/Tool purgee not found/);
  });
});

test("zod 3 tools are covered, and z.coerce no longer turns a quoted false into true", async () => {
  const server = MCP1.create();
  const point = z3.object({ x: z3.number() });
  server.tool("move", { force: z3.coerce.boolean(), from: point, to: point }, echo);
  enforce(server);
  const call = caller(await MCP1.connect(server));
  const valid = { force: false, from: { x: 1 }, to: { x: 2 } };
  expect(await call("move", valid)).toEqual(valid);
  expect(await call("move", { ...valid, force: "false" })).toMatch("/force: must be a boolean; got string");
  expect(await call("move", { ...valid, to: { x: 1, y: 1 } })).toMatch("/to/y: is not a known key");
});

test("onMissing fills a listed default, but leaves a computed one to the server's validator", async () => {
  const server = MCP2.create();
  let count = 0;
  server.registerTool("plain", { inputSchema: fromJsonSchema(PURGE) }, echo);
  server.registerTool("counted", { inputSchema: z.object({ n: z.number().default(() => ++count) }) }, echo);
  server.registerTool("own", { inputSchema: defineInput(PURGE, { onQuoted: "convert" }) }, echo);
  enforce(server, { onMissing: "default" });
  const call = caller(await MCP2.connect(server));
  expect(await call("plain", { id: "a" })).toEqual({ id: "a", dryRun: true });
  expect(await call("counted", {})).not.toEqual(await call("counted", {}));
  expect(await call("own", { id: "a", dryRun: "false" })).toEqual({ id: "a", dryRun: false });
});

test("a valid call arrives unchanged, however sloppy the schema", async () => {
  const properties = {
    note: { type: "string", default: null },
    labels: { type: "object", properties: {} },
    at: { type: "string", format: "date-time" },
  };
  const call = await lowLevel(
    { save: { type: "object", properties }, none: { type: "object", properties: {} } },
    { onMissing: "default" },
  );
  const sent = { labels: { team: "a" }, at: "2030-01-01T10:00" };
  expect(await call("save", sent)).toEqual(sent);
  expect(await call("none", undefined)).toBe(null);
});

test("a tool whose schema can't be compiled is refused, and the others work", async () => {
  const said = stderr();
  const call = await lowLevel({
    broken: { type: "object", properties: { a: { $ref: "#/$defs/gone" } } },
    purge: PURGE,
  });
  expect(await call("broken", {})).toMatch(
    "The arguments for broken could not be checked. The tool did not run.",
  );
  expect(said()).toEqual([expect.stringMatching(/Calls to "broken" are refused.*#\/\$defs\/gone/)]);
  expect(await call("purge", { id: "a" })).toEqual({ id: "a" });
});

test("arguments that nest too deep are refused, wherever the schema leaves room for them", async () => {
  const fields = [
    {},
    true,
    { type: "array" },
    { type: "array", items: {} },
    { anyOf: [{ type: "null" }, {}] },
  ];
  const schemas = [{ type: "object" }, ...fields.map((a) => ({ type: "object", properties: { a } }))];
  const call = await lowLevel({ ...schemas });
  const a = JSON.parse("[".repeat(300) + "]".repeat(300));
  for (const name of Object.keys(schemas))
    expect(await call(name, { a })).toMatch("must not nest deeper than 200");
});

test("a tool's own policy is laid over the server's, and a misspelling is told", async () => {
  const said = stderr();
  const tools = { purge: { fields: { "/limit": { onQuoted: "convert" }, "/limt": {} } }, prge: {} };
  const call = await lowLevel({ purge: PURGE, twin: PURGE }, { onNull: "missing" }, { tools });
  expect(await call("purge", { id: "a", limit: "3", dryRun: null })).toEqual({ id: "a", limit: 3 });
  expect(await call("twin", { id: "a", limit: "3" })).toMatch("/limit: must be an integer");
  expect(said()).toEqual([
    'argproof: The policy names "/limt", but purge has no such field.',
    'argproof: The policy names the tool "prge", which is not listed. Did you mean "purge"?',
  ]);
});

test("evidence has each verdict and correction, and no key that the caller chose", async () => {
  const records = [];
  const call = await lowLevel(
    { purge: PURGE },
    { onQuoted: "convert" },
    { onEvidence: (each) => records.push(each) },
  );
  await call("purge", { id: "a", limit: "3" });
  await call("purge", { id: "a", dry_run: true, "ada@example.com": 1 });
  expect(records).toMatchObject([
    { tool: "purge", verdict: "handled", changes: [{ path: "/limit", cause: "onQuoted" }] },
    { verdict: "rejected", issues: [{ path: "/?dryRun" }, { path: "/?" }] },
  ]);
});

test("handlers that are wrapped afterwards, and a fallback handler, are still checked", async () => {
  const wrapped = LOW1.create();
  addHandlers(LOW1, wrapped, { purge: PURGE });
  enforce(wrapped);
  for (const schema of [ListToolsRequestSchema, CallToolRequestSchema])
    wrapped.setRequestHandler(schema, wrapped._requestHandlers.get(schema.shape.method.value));
  const gateway = LOW1.create();
  gateway.registerCapabilities({ tools: {} });
  gateway.fallbackRequestHandler = ({ method, params }) =>
    method === "tools/list" ? { tools: [{ name: "purge", inputSchema: PURGE }] } : echo(params.arguments);
  enforce(gateway);
  for (const server of [wrapped, gateway]) {
    const client = await LOW1.connect(server);
    await client.listTools();
    expect(await caller(client)("purge", { id: 1 })).toMatch("/id: must be a string");
    expect(await caller(client)("purge", { id: "a" })).toEqual({ id: "a" });
  }
});

test("a tool that an McpServer hides from its listing does not run unchecked", async () => {
  const server = MCP1.create();
  server.registerTool("hidden", {}, echo);
  server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));
  enforce(server);
  await expect(caller(await MCP1.connect(server))("hidden", {})).rejects.toThrow("Tool hidden not found");
});

test.each(["legacy", { pin: "2026-07-28" }])("with a new server for each HTTP request (%j)", async (mode) => {
  const handler = createMcpHandler(() => {
    const server = MCP2.create();
    server.registerTool("purge", { inputSchema: fromJsonSchema(PURGE) }, echo);
    enforce(server, { onQuoted: "convert" });
    return server;
  });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools[0].inputSchema.additionalProperties).toBe(false);
  expect(await caller(client)("purge", { id: "a", limit: "3" })).toEqual({ id: "a", limit: 3 });
  expect(await caller(client)("purge", { id: "a", limt: 3 })).toMatch('Did you mean "limit"?');
});

test("wrong use throws at once", () => {
  const server = MCP2.create();
  expect(() => enforce({})).toThrow("enforce takes an McpServer or a Server");
  expect(() => enforce(server, { onQouted: "convert" })).toThrow('Did you mean "onQuoted"?');
  expect(() => enforce(server, {}, { evidence() {} })).toThrow('Did you mean "onEvidence"?');
  enforce(server);
  expect(() => enforce(server)).toThrow("already");
});
