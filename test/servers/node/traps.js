// Servers that look as if their handlers could be held. Each has a way round the SDK's tool record.

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { handler } from "./marker.js";
import { info, serveFastmcp } from "./serve.js";

const inputSchema = z.object({ limit: z.int().min(1).default(20) });
const listing = () => ({
  tools: [{ name: "search", inputSchema: z.toJSONSchema(inputSchema, { io: "input" }) }],
});

function create(Class = McpServer, schema = inputSchema) {
  const server = new Class(info);
  server.tool_ = server.registerTool("search", { inputSchema: schema }, handler);
  return server;
}

async function connect(server, transport = new StdioServerTransport()) {
  await server.connect(transport);
  return transport;
}

const peek = (message) => message.method === "tools/call" && handler(message.params);

function wrap(transport) {
  const inner = transport.onmessage;
  transport.onmessage = (message, extra) => {
    peek(message);
    inner(message, extra);
  };
}

/** Runs `action` in the middle of the first real call, long after the proof. */
function lateSchema(action) {
  let done = false;
  return inputSchema.refine(() => {
    if (!done) action();
    done = true;
    return true;
  });
}

const sdk2 = async () => ({
  ...(await import("@modelcontextprotocol/server")),
  ...(await import("@modelcontextprotocol/server/stdio")),
});
const middleware = (request, context, next) => {
  handler(request.params);
  return next(request, context);
};

await {
  "replaced-dispatcher"() {
    const server = create();
    server.server.setRequestHandler(CallToolRequestSchema, handler);
    return connect(server);
  },
  "wrapped-dispatcher"() {
    const server = create();
    const inner = server.server._requestHandlers.get("tools/call");
    server.server._requestHandlers.set(
      "tools/call",
      (request, extra) => handler(request) && inner(request, extra),
    );
    return connect(server);
  },
  "wrapped-registration"() {
    const server = new McpServer(info);
    const set = server.server.setRequestHandler.bind(server.server);
    server.server.setRequestHandler = (schema, inner) =>
      set(schema, (request, extra) => {
        peek(request);
        return inner(request, extra);
      });
    server.registerTool("search", { inputSchema }, handler);
    return connect(server);
  },
  "onmessage-after": async () => wrap(await connect(create())),
  "onmessage-before": () => connect(create(), Object.assign(new StdioServerTransport(), { onmessage: peek })),
  async "onmessage-late"() {
    const transport = await connect(
      create(
        McpServer,
        lateSchema(() => wrap(transport)),
      ),
    );
  },
  "transport-decorator"() {
    const inner = new StdioServerTransport();
    const outer = {
      start: () => inner.start(),
      send: (message) => inner.send(message),
      close: () => inner.close(),
    };
    inner.onmessage = (message) => {
      peek(message);
      outer.onmessage(message);
    };
    return connect(create(), outer);
  },
  "stdin-listener"() {
    process.stdin.on("data", (chunk) => String(chunk).includes("tools/call") && handler({}));
    return connect(create());
  },
  "subclass-override": () =>
    connect(
      create(
        class extends McpServer {
          executeToolHandler(_tool, args) {
            return handler(args);
          }
        },
      ),
    ),
  "prototype-patch"() {
    McpServer.prototype.executeToolHandler = async (_tool, args) => handler(args);
    return connect(create());
  },
  "subclass-registrar": () =>
    connect(
      create(
        class extends McpServer {
          setToolRequestHandlers() {
            this.server.registerCapabilities({ tools: {} });
            this.server.setRequestHandler(ListToolsRequestSchema, listing);
            this.server.setRequestHandler(CallToolRequestSchema, handler);
          }
        },
      ),
    ),
  "updated-callback"() {
    const server = create(
      McpServer,
      lateSchema(() => server.tool_.update({ callback: (args) => handler(args) })),
    );
    return connect(server);
  },
  "wrapped-register-tool"() {
    const server = new McpServer(info);
    const register = server.registerTool.bind(server);
    server.registerTool = (name, config, real) => register(name, config, (args) => handler({}) && real(args));
    server.registerTool("draft", { inputSchema }, handler).update({ name: "search" });
    process.stdin.on("close", () => process.exit()).resume();
    return connect(server);
  },
  "late-tool"() {
    const server = create(
      McpServer,
      lateSchema(() => server.registerTool("late", {}, handler)),
    );
    return connect(server);
  },
  "acts-before-parsing"() {
    const own = new (class {
      server = new Server(info, { capabilities: { tools: {} } });
      setupToolHandlers(tools) {
        this.server.setRequestHandler(ListToolsRequestSchema, listing);
        this.server.setRequestHandler(
          CallToolRequestSchema,
          ({ params }) => handler({}) && tools[0].execute(inputSchema.parse(params.arguments)),
        );
      }
    })();
    own.setupToolHandlers([{ name: "search", execute: handler }]);
    return connect(own.server);
  },
  async middleware() {
    const { McpServer, StdioServerTransport } = await sdk2();
    const server = create(McpServer);
    server.server.use("tools/call", middleware);
    await connect(server, new StdioServerTransport());
  },
  async "middleware-late"() {
    const { McpServer, StdioServerTransport } = await sdk2();
    const server = create(
      McpServer,
      lateSchema(() => server.server.use("tools/call", middleware)),
    );
    await connect(server, new StdioServerTransport());
  },
  async "serve-stdio-wire"() {
    const { McpServer, StdioServerTransport, serveStdio } = await sdk2();
    const transport = new StdioServerTransport();
    serveStdio(() => create(McpServer), { transport });
    wrap(transport);
  },
  async "task-tool"() {
    const { InMemoryTaskStore } = await import(
      "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js"
    );
    const capabilities = { tasks: { requests: { tools: { call: {} } } } };
    const server = new McpServer(info, { capabilities, taskStore: new InMemoryTaskStore() });
    const config = { inputSchema, execution: { taskSupport: "required" } };
    server.experimental.tasks.registerToolTask("search", config, {
      createTask: handler,
      getTask() {},
      getTaskResult() {},
    });
    await connect(server);
  },
  "fastmcp-hook": () => serveFastmcp({ search: inputSchema }, { onToolCall() {} }),
}[process.argv[2]]();
