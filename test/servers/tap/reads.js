// Tools that take `a` and `b`, or `b` within `options`, on each kind of server. The first argument picks the kind.
import Ajv from "ajv";
import { z } from "zod";
import { info } from "../node/serve.js";

const reply = (value) => ({ content: [{ type: "text", text: JSON.stringify(value ?? null) }] });
const input = z.object({ a: z.string(), b: z.string().optional() });
const isValid = new Ajv().compile({
  type: "object",
  properties: { a: { type: "string" }, c: { type: "string" } },
});

const tree = {};
tree.children = [{ parent: tree }, { parent: tree }];

const handlers = {
  destructured: async ({ a, b: _b }) => reply(a),
  "never-reached": async (args) => reply([args.a, [].filter((row) => row.kind === args.b)]),
  undeclared: async (args) => reply([args.a, args.b, args.dry_run, await args, "force" in args]),
  plain: async (args) =>
    reply([structuredClone(args), Object.getPrototypeOf(args) === Object.prototype, args instanceof Object]),
};

async function mcpServer(McpServer, Transport) {
  const server = new McpServer(info);
  for (const [name, handler] of Object.entries(handlers))
    server.registerTool(name, { inputSchema: input }, handler);
  const refined = input.refine(({ a, b }) => a !== b);
  server.registerTool("refined", { inputSchema: refined }, handlers.destructured);
  const circular = input.transform((args) => ({ ...args, tree }));
  server.registerTool("circular", { inputSchema: circular }, handlers.destructured);
  await server.connect(new Transport());
}

const tools = Object.keys(handlers).map((name) => ({ name, inputSchema: { type: "object" } }));

function dispatch({ params: { name, arguments: args = {} } }) {
  if (!isValid(args)) return reply("invalid");
  switch (name) {
    case "destructured":
      return handlers.destructured(input.parse(args));
    case "refined":
      return handlers.destructured(input.refine(({ a, b }) => a !== b).parse(args));
    default:
      return handlers[name](args);
  }
}

async function sdk2Server() {
  const { Server } = await import("@modelcontextprotocol/server");
  const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  const server = new Server(info, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", dispatch);
  await server.connect(new StdioServerTransport());
  return server;
}

async function fastmcp(options) {
  const { FastMCP } = await import("fastmcp");
  const server = new FastMCP({ ...info, ...options });
  for (const [name, execute] of Object.entries(handlers))
    server.addTool({ name, parameters: input, execute });
  server.addTool({
    name: "refined",
    parameters: input.refine(({ a, b }) => a !== b),
    execute: handlers.destructured,
  });
  await server.start({ transportType: "stdio" });
}

await {
  async sdk1() {
    const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    await mcpServer(McpServer, StdioServerTransport);
  },
  async sdk2() {
    const { McpServer } = await import("@modelcontextprotocol/server");
    const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
    await mcpServer(McpServer, StdioServerTransport);
  },
  fastmcp,
  "fastmcp-hook": () => fastmcp({ onToolCall: (call) => reply(call.arguments.b) }),
  async "low-level-sdk1"() {
    const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    const { CallToolRequestSchema, ListToolsRequestSchema } = await import(
      "@modelcontextprotocol/sdk/types.js"
    );
    const server = new Server(info, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, dispatch);
    await server.connect(new StdioServerTransport());
  },
  "low-level-sdk2": sdk2Server,
  async library() {
    const { defineTool, register } = await import("../../../dist/index.js");
    const { McpServer } = await import("@modelcontextprotocol/server");
    const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
    const server = new McpServer(info);
    const define = (name, handler, more) =>
      defineTool({ name, description: "A tool", input, handler, ...more });
    register(server, [
      ...Object.entries(handlers).map(([name, handler]) => define(name, handler)),
      define("refined", handlers.destructured, { authorize: ({ b }) => b === "2" }),
    ]);
    await server.connect(new StdioServerTransport());
  },
  async middleware() {
    const server = await sdk2Server();
    server.use(
      "tools/call",
      (request, context, next) => reply(request.params.arguments.b) && next(request, context),
    );
  },
}[process.argv[2]]();
