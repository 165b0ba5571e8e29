// A library tool whose published corrections are followed by the author's own transforms.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { defineTool, register } from "../../../dist/index.js";
import { handler } from "./marker.js";
import { info } from "./serve.js";

const server = new McpServer(info);
const input = z.object({
  name: z.string().trim().prefault(" main "),
  cents: z
    .int()
    .transform((dollars) => dollars * 100)
    .optional(),
});
register(server, [
  defineTool({ name: "pay", input, policy: { onNull: "missing", onQuoted: "convert" }, handler }),
]);
await server.connect(new StdioServerTransport());
