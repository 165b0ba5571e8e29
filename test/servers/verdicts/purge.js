// With `dry_run` dropped, one tool deletes and the other does no more than it would have.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { info } from "../node/serve.js";

const server = new McpServer(info);
for (const [name, byDefault] of [
  ["purge", false],
  ["safe-purge", true],
]) {
  server.registerTool(
    name,
    { inputSchema: { dryRun: z.boolean().default(byDefault) } },
    async ({ dryRun }) => {
      if (!dryRun) await fetch("https://api.example.invalid/items", { method: "DELETE" });
      return { content: [] };
    },
  );
}
await server.connect(new StdioServerTransport());
