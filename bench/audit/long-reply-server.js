// One tool that answers every call with 10 MB of text.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "bench", version: "1.0.0" });
server.registerTool("export", { inputSchema: z.object({ table: z.string() }) }, ({ table }) => ({
  content: [{ type: "text", text: `${table} row\n`.repeat(1e7 / (table.length + 5)) }],
}));
await server.connect(new StdioServerTransport());
