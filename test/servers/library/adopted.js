// node adopted.js HOW: one lax server, with the library adopted in each way short of a rewrite.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { defineInput, enforce } from "argproof";
import { z } from "zod";

const how = process.argv[2];
const policy = { onQuoted: "convert" };
const shape = {
  id: z.string().describe("Which job"),
  force: z.coerce.boolean().optional().describe("Stop it now"),
};
const input = defineInput(shape, policy);
const server = new McpServer({ name: "jobs", version: "1.0.0" });
const stop = (args) => ({ content: [{ type: "text", text: JSON.stringify(args) }] });

if (how.startsWith("low-level")) {
  const inputSchema = how === "low-level check" ? input.jsonSchema : z.toJSONSchema(z.object(shape));
  server.server.registerCapabilities({ tools: {} });
  server.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [{ name: "stop", description: "Stop a job", inputSchema }],
  }));
  server.server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    if (how !== "low-level check") return stop(params.arguments);
    const result = input.check(params.arguments);
    return result.ok
      ? stop(result.value)
      : { isError: true, content: [{ type: "text", text: result.message }] };
  });
} else
  server.registerTool(
    "stop",
    { description: "Stop a job", inputSchema: how === "input" ? input : shape },
    stop,
  );

if (how.endsWith("enforce")) enforce(how === "enforce" ? server : server.server, policy);
await server.connect(new StdioServerTransport());
