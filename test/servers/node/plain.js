// No top-level await, so that it can be bundled as CommonJS too.
import { McpServer as McpServer1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { handler } from "./marker.js";

function create(McpServer) {
  const server = new McpServer({ name: "plain", version: "1.0.0" });
  server.registerTool("search", { inputSchema: z.object({ limit: z.int().min(1).default(20) }) }, handler);
  return server;
}

if (process.argv[2] === "sdk2") serveStdio(() => create(McpServer2));
else create(McpServer1).connect(new StdioServerTransport());
