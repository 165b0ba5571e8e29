// The server that `argproof demo` audits: the real SDK, and mistakes that real servers make.
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const server = new McpServer({ name: "argproof-demo", version: "1.0.0" });
const done = () => ({ content: [{ type: "text" as const, text: "done" }] });

// Required and defaulted at once: the default can never apply.
const limit = fromJsonSchema({
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } },
  required: ["limit"],
  additionalProperties: false,
});
server.registerTool("limit", { description: "List the latest items", inputSchema: limit }, done);

// z.object drops a misspelled key.
const event = z.object({
  title: z.string().min(1).describe("The event's title"),
  date: z
    .string()
    .regex(/^\d{4}-\d{2}-\d{2}$/)
    .describe("The day, as YYYY-MM-DD"),
  attendees: z.array(z.email()).default([]),
  allDay: z.boolean().optional(),
});
server.registerTool(
  "create_event",
  { description: "Add an event to the calendar", inputSchema: event },
  done,
);

// z.coerce makes "false" true, and .catch hides a bad value.
const deletion = z.object({
  folder: z.string().describe("The folder to empty"),
  force: z.coerce.boolean().default(false).describe("Delete even the files that are in use"),
  olderThanDays: z.int().min(1).default(30).catch(30).describe("Keep files younger than this"),
  dryRun: z.boolean().default(false).describe("Only list what would be deleted"),
});
server.registerTool("delete_files", { description: "Delete old files", inputSchema: deletion }, done);

await server.connect(new StdioServerTransport());
