// Servers that a careless tap would change.
import { createInterface } from "node:readline";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { handler } from "../node/marker.js";
import { info } from "../node/serve.js";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });

function serve(answer, prepare = () => {}) {
  const server = new McpServer(info);
  prepare(server);
  server.registerTool("ask", { inputSchema: { n: z.int().optional() } }, (args) => {
    handler(args);
    return text(answer());
  });
  return server.connect(new StdioServerTransport());
}

await {
  "own-map"() {
    const methods = new Map([
      ["ping", () => ({})],
      [
        "initialize",
        () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: info }),
      ],
      ["tools/list", () => ({ tools: [{ name: "ask", inputSchema: { type: "object" } }] })],
      ["tools/call", (params) => text(params.name)],
    ]);
    createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods.get(method)(params) }));
    });
  },
  permissions() {
    const may = new Map([["tools/list", (user) => user.role === "admin"]]);
    return serve(() => (may.get("tools/list")({ role: "guest" }) ? "allowed" : "denied"));
  },
  "own-router"() {
    const route = () => {};
    const router = new (class {
      _requestHandlers = new Map();
      setRequestHandler(method, code) {
        this._requestHandlers.set(method, code);
      }
    })();
    for (const method of ["ping", "tools/list", "tools/call"]) router.setRequestHandler(method, route);
    return serve(() => [...router._requestHandlers.values()].every((each) => each === route));
  },
  "read-only-registry": () =>
    serve(
      () => "served",
      (server) => Object.defineProperty(server, "_registeredTools", { writable: false }),
    ),
  async "calls-own-tool"() {
    const { FastMCP } = await import("fastmcp");
    const server = new FastMCP(info);
    const tool = { name: "ask", description: "", execute: () => "plain text" };
    server.addTool(tool);
    await server.start({ transportType: "stdio" });
    handler(tool.execute({}));
  },
  preloaded: () => serve(() => [globalThis.preloaded, process.env.GREETING]),
}[process.argv[2]]();
