// One tool whose handler changes what its own validator accepts, and dies on one value.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const taken = new Set();
const name = z.string().refine((each) => each !== "reserved" && !taken.has(each));
const inputSchema = z.object({ name, size: z.number().default(1) });

const server = new McpServer({ name: "ledger", version: "1.0.0" });
server.registerTool("open", { inputSchema }, (args) => {
  if (args.name === "fatal") process.exit(1);
  taken.add(args.name);
  return { content: [{ type: "text", text: `opened ${args.name}` }] };
});
await server.connect(new StdioServerTransport());
