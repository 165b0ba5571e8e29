// The two tools on the SDK alone. To see the gaps: argproof audit -- node examples/plain-sdk.js
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { CreateEventInput, LimitInput } from "./schemas.js";

const server = new McpServer({ name: "plain-sdk-example", version: "1.0.0" });

// `{}` is rejected, although the schema advertises a default.
server.registerTool(
  "limit",
  { description: "List the latest events", inputSchema: fromJsonSchema(LimitInput) },
  ({ limit }) => ({ content: [{ type: "text", text: `The latest ${limit} events` }] }),
);

// `all_day: true` is silently dropped, and the event is made with no `allDay`.
server.registerTool(
  "create_event",
  { description: "Add an event to the calendar", inputSchema: CreateEventInput },
  ({ title, date, attendees, allDay }) => ({
    content: [
      {
        type: "text",
        text: `Added ${title} on ${date}${allDay ? ", all day" : ""}, with ${attendees.length} invited`,
      },
    ],
  }),
);

await server.connect(new StdioServerTransport());
