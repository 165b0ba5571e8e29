// `node server.js sdk1|sdk2 [TOOLS FIELDS]`: the two reference tools, or TOOLS made-up ones of FIELDS fields each.
import { z } from "zod";

const [sdk, toolCount, fieldCount] = process.argv.slice(2);
const [{ McpServer }, { StdioServerTransport }] = await Promise.all(
  sdk === "sdk1"
    ? [import("@modelcontextprotocol/sdk/server/mcp.js"), import("@modelcontextprotocol/sdk/server/stdio.js")]
    : [import("@modelcontextprotocol/server"), import("@modelcontextprotocol/server/stdio")],
);

const KINDS = [
  (n) =>
    z
      .string()
      .min(1)
      .max(20 + (n % 30)),
  (n) =>
    z
      .int()
      .min(n)
      .max(n + 100),
  () => z.boolean(),
  (n) => z.enum(["low", "high", `level${n}`]),
  () => z.array(z.string()).max(3),
];
const times = (count, make) => Object.fromEntries(Array.from({ length: Number(count) }, (_, n) => make(n)));
const madeUp = (tool) =>
  times(fieldCount, (n) => [`field${n}Name`, KINDS[n % KINDS.length](tool + n).optional()]);

const shapes = toolCount
  ? times(toolCount, (n) => [`tool${n}`, madeUp(n)])
  : {
      limit: { limit: z.int().min(1).max(50).default(20) },
      create_event: {
        title: z.string().min(1).describe("The event's title"),
        date: z
          .string()
          .regex(/^\d{4}-\d{2}-\d{2}$/)
          .describe("YYYY-MM-DD"),
        attendees: z.array(z.email()).default([]),
        allDay: z.boolean().optional(),
      },
    };

const server = new McpServer({ name: "bench", version: "1.0.0" });
for (const [name, shape] of Object.entries(shapes)) {
  server.registerTool(name, { inputSchema: z.object(shape) }, () => ({
    content: [{ type: "text", text: "done" }],
  }));
}
await server.connect(new StdioServerTransport());
