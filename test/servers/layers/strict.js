// A correct, strict server. With a file as its argument, it notes there each call that its handler runs.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "strict", version: "1.0.0" });
const inputSchema = z.strictObject({
  query: z.string().min(1).describe("What to look for"),
  limit: z.number().int().min(1).max(50).default(20).describe("How many"),
  notify: z.email().optional().describe("Whom to tell"),
  requestId: z
    .string()
    .default(() => crypto.randomUUID())
    .describe("Names the request"),
});
server.registerTool("search", { description: "Search", inputSchema }, (args) => {
  if (process.argv[2]) appendFileSync(process.argv[2], `${args.query} ${args.limit}\n`);
  return { content: [], structuredContent: args };
});
await server.connect(new StdioServerTransport());
