// The two tools on the library. To check it: argproof audit -- node examples/library.js
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { defineTool, register } from "argproof";
import { CreateEventInput, LimitInput } from "./schemas.js";

// `{}` and `limit: null` get 20, `limit: "10"` gets 10, and `limit: 0` is rejected.
const latestEvents = defineTool({
  name: "limit",
  description: "List the latest events",
  input: LimitInput,
  policy: { onNull: "missing", onQuoted: "convert" },
  annotations: { readOnlyHint: true },
  handler: ({ limit }) => ({ content: [{ type: "text", text: `The latest ${limit} events` }] }),
});

// `all_day: true` is rejected, with: Did you mean "allDay"?
const createEvent = defineTool({
  name: "create_event",
  description: "Add an event to the calendar",
  input: CreateEventInput,
  policy: { onNull: "missing" },
  authorize: ({ attendees }) => attendees.length <= 20 || "Invite 20 people at most.",
  handler: ({ title, date, attendees, allDay }) => ({
    content: [
      {
        type: "text",
        text: `Added ${title} on ${date}${allDay ? ", all day" : ""}, with ${attendees.length} invited`,
      },
    ],
  }),
});

const server = new McpServer({ name: "library-example", version: "1.0.0" });

// stdout carries the protocol, so the log goes to stderr.
register(server, [latestEvents, createEvent], {
  onEvidence: (record) => console.error(JSON.stringify(record)),
});

await server.connect(new StdioServerTransport());
