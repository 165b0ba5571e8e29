import { handler } from "./marker.js";

export const info = { name: "test-server", version: "1.0.0" };

function addTools(server, schemas) {
  for (const [name, inputSchema] of Object.entries(schemas))
    server.registerTool(name, { inputSchema }, handler);
  return server;
}

export async function serveSdk1(schemas) {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await addTools(new McpServer(info), schemas).connect(new StdioServerTransport());
}

export async function serveSdk2(schemas, options) {
  const { McpServer } = await import("@modelcontextprotocol/server");
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(() => addTools(new McpServer(info), schemas), options);
}

export async function serveFastmcp(schemas, options) {
  const { FastMCP } = await import("fastmcp");
  const server = new FastMCP({ ...info, ...options });
  for (const [name, parameters] of Object.entries(schemas))
    server.addTool({ name, parameters, execute: async (args) => handler(args) });
  await server.start({ transportType: "stdio" });
}
