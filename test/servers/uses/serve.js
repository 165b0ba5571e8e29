import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "uses", version: "1.0.0" });

export const text = (description = "Some text") => z.string().describe(description);
export const reply = (value) => ({ content: [{ type: "text", text: JSON.stringify(value ?? null) }] });

export function tool(name, shape, handler, more) {
  server.registerTool(name, { description: "A tool", inputSchema: z.strictObject(shape), ...more }, handler);
}

/** Makes a request, and gives its answer as the tool's reply. */
export async function api(method, path, body, headers) {
  const url = `https://api.example.invalid${path}`;
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  return reply(await response.json());
}

export const start = () => server.connect(new StdioServerTransport());
