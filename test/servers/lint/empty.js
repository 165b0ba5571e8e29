// SDK 1.x lists each of these as having no parameters. Only `ping` has none.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { z as z3 } from "zod3";

const inputs = {
  union: z.discriminatedUnion("op", [
    z.object({ op: z.literal("add"), v: z.int() }),
    z.object({ op: z.literal("clear") }),
  ]),
  range: z3.object({ lo: z3.number(), hi: z3.number() }).refine(({ lo, hi }) => lo <= hi),
  either: z3
    .object({ byId: z3.string().optional(), byNo: z3.number().optional() })
    .refine(({ byId, byNo }) => byId ?? byNo),
  paged: z3.object({ limit: z3.number().default(20) }).refine(({ limit }) => limit > 0),
  ping: z.strictObject({}),
};

const server = new McpServer({ name: "empty", version: "1.0.0" });
for (const [name, inputSchema] of Object.entries(inputs)) {
  server.registerTool(name, { inputSchema }, async () => ({ content: [] }));
}
await server.connect(new StdioServerTransport());
