// A real SDK server whose handlers echo what they got. `search` takes a quoted number, as many do.
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "shop", version: "1.2.3" });
const reply = (text, isError = false) => ({ content: [{ type: "text", text }], isError });
const echo = async (args) => reply(JSON.stringify(args));

server.registerTool(
  "search",
  {
    inputSchema: {
      query: z.string(),
      limit: z.coerce.number().int().max(50).default(20),
      dryRun: z.boolean().optional(),
      labels: z.record(z.string(), z.number()).optional(),
      items: z.array(z.object({ sku: z.string() })).optional(),
    },
  },
  echo,
);
server.registerTool("fail", { inputSchema: { token: z.string() } }, async ({ token }) =>
  reply(`bad token ${token}`, true),
);
server.registerTool("wait", { inputSchema: { query: z.string() } }, (args) =>
  sleep(1).then(() => echo(args)),
);
server.registerTool("tap_file", {}, async () => reply(process.env.ARGPROOF_TAP_FILE ?? ""));

if (process.argv[2] === "enforce") (await import("argproof")).enforce(server);
await server.connect(new StdioServerTransport());
