// A shop's back office with two faults: a limit that is silently replaced, and a refusal that comes too late.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "order-desk", version: "2.4.0" });
const isAgent = process.env.ROLE === "agent";
const refuse = (text) => ({ isError: true, content: [{ type: "text", text }] });

async function send(method, path, body) {
  const response = await fetch(`https://shop.example.com${path}`, { method, body: JSON.stringify(body) });
  return { content: [{ type: "text", text: await response.text() }] };
}

function tool(name, shape, handler) {
  server.registerTool(name, { inputSchema: z.strictObject(shape) }, handler);
}

tool("orders", { limit: z.int().min(1).max(50).default(20).catch(20) }, ({ limit }) =>
  send("GET", `/orders?limit=${limit}`),
);
tool("refund", { amount: z.int().min(1).max(9999) }, ({ amount }) =>
  isAgent && amount > 500 ? refuse("Refunds over 500 need a manager.") : send("POST", "/refunds", { amount }),
);
tool("cancel", { order: z.int().min(1).max(9999) }, async ({ order }) => {
  const result = await send("POST", `/orders/${order}/cancel`);
  return isAgent ? refuse("Only a manager may cancel.") : result;
});

await server.connect(new StdioServerTransport());
