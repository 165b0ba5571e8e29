// The server that `argproof demo` audits: the real SDK, and mistakes that real servers make.
import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const server = new McpServer({ name: "argproof-demo", version: "1.0.0" });

/** The host doesn't exist. In the sandbox, argproof's stand-in answers for it. */
async function post(path: string, body?: unknown) {
  const response = await fetch(`https://api.example.invalid${path}`, {
    method: "POST",
    body: JSON.stringify(body),
  });
  return { content: [], isError: !response.ok };
}

// The schema is right and strict, and every mistake is inside the handler.
const purge = z.strictObject({
  project: z.string().describe("The project to purge"),
  limit: z.int().min(0).max(100).optional().meta({ default: 20, description: "How many builds to delete" }),
  dryRun: z.boolean().default(true).describe("Only list what would be deleted"),
});
server.registerTool("purge", { description: "Delete old builds", inputSchema: purge }, ({ project, limit }) =>
  post(`/p/${project}/purge?limit=${Math.min(limit || 50, 60)}`),
);

// Required and defaulted at once: the default can never apply.
const limit = fromJsonSchema({
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { limit: { type: "integer", minimum: 1, maximum: 50, default: 20 } },
  required: ["limit"],
  additionalProperties: false,
});
server.registerTool("limit", { description: "List the latest items", inputSchema: limit }, (args) =>
  post("/latest", args),
);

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
  (args) => post("/events", args),
);

// z.coerce makes "false" true, and .catch hides a bad value.
const deletion = z.object({
  folder: z.string().describe("The folder to empty"),
  force: z.coerce.boolean().default(false).describe("Delete even the files that are in use"),
  olderThanDays: z.int().min(1).default(30).catch(30).describe("Keep files younger than this"),
  dryRun: z.boolean().default(false).describe("Only list what would be deleted"),
});
server.registerTool("delete_files", { description: "Delete old files", inputSchema: deletion }, (args) =>
  post("/deletions", args),
);

await server.connect(new StdioServerTransport());
