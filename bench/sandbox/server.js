// `node server.js [URL]`: the two reference tools behind a hand-written dispatcher, which posts to URL if given.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const url = process.argv[2];
const inputs = {
  limit: z.object({ limit: z.int().min(1).max(50).default(20) }),
  create_event: z.object({
    title: z.string().min(1),
    date: z.string().regex(/^\d{4}-\d{2}-\d{2}$/),
    attendees: z.array(z.email()).default([]),
    allDay: z.boolean().optional(),
  }),
};

const server = new Server({ name: "bench", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(inputs).map(([name, input]) => ({
    name,
    inputSchema: z.toJSONSchema(input, { io: "input" }),
  })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  const { data, error } = inputs[params.name].safeParse(params.arguments);
  if (error) return { content: [{ type: "text", text: error.message }], isError: true };
  const text = url ? await (await fetch(url, { method: "POST", body: JSON.stringify(data) })).text() : "done";
  return { content: [{ type: "text", text }] };
});
await server.connect(new StdioServerTransport());
