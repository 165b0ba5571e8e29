import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const object = (properties, required = [], more = {}) => ({
  type: "object",
  properties,
  required,
  ...more,
});

export async function send(method, path, body) {
  const response = await fetch(`https://api.example.invalid${path}`, {
    method,
    headers: { authorization: "Bearer header-credential" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`The API answered ${response.status}`);
}

/** A hand-written dispatcher over `tools`, given as name to `{schema, run}`. What `run` throws is the tool's error. */
export async function serve(tools) {
  const server = new Server({ name: "hand-written", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(tools).map(([name, { schema }]) => ({ name, inputSchema: schema })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    try {
      await tools[params.name].run(params.arguments);
      return { content: [] };
    } catch (error) {
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  });
  await server.connect(new StdioServerTransport());
}
