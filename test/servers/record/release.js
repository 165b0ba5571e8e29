// One server in two releases. The second has another default, takes quoted numbers and has a new tool.
import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const isNew = process.argv[2] === "new";
const server = new McpServer({ name: "shop", version: isNew ? "2.0.0" : "1.0.0" });
const handler = async () => ({ content: [] });
const limit = (isNew ? z.coerce.number() : z.number()).max(isNew ? 100 : 50).default(isNew ? 10 : 20);

server.registerTool("search", { inputSchema: { limit } }, handler);
server.registerTool("order", { inputSchema: { id: z.string().default(randomUUID) } }, handler);
if (isNew) server.registerTool("ping", {}, handler);
await server.connect(new StdioServerTransport());
