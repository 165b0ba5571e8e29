// A server on the library. POLICY is its policy as JSON. With EVIDENCE it serves HTTP, logs to that file, and prints its port.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";
import { defineTool, register } from "../../../dist/index.js";

const { POLICY = "{}", GUARD = "guest", ROLE, EITHER, EVIDENCE, MIDDLEWARE } = process.env;

const input = EITHER
  ? z
      .object({ query: z.string().optional(), id: z.number().optional() })
      .refine((args) => args.query || args.id)
  : z.object({ query: z.string().min(1), limit: z.number().int().min(1).max(50).default(20) });

function shop(role, options) {
  const authorize = {
    guest: ({ limit }) => role !== "guest" || limit <= 20 || "Guests get 20 results at most.",
    meddling: (args) => Boolean(Object.assign(args, { limit: 1 })),
    nobody: () => true,
    everybody: () => "No.",
  }[GUARD];
  const search = defineTool({
    name: "search",
    description: "Search the catalogue",
    input,
    policy: JSON.parse(POLICY),
    authorize,
    handler: () => ({ content: [] }),
  });
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  register(server, [search], options);
  return server;
}

if (EVIDENCE) {
  const onEvidence = (record) => appendFileSync(EVIDENCE, `${JSON.stringify({ level: 30, ...record })}\n`);
  const http = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await shop(request.headers["x-role"], { onEvidence }).connect(transport);
    const body = MIDDLEWARE && request.method === "POST" ? await json(request) : undefined;
    if (body?.params?.arguments?.constructor === Object)
      body.params.arguments = { limit: 20, ...body.params.arguments };
    await transport.handleRequest(request, response, body);
  });
  http.listen(0, "127.0.0.1", () => console.log(http.address().port));
} else await shop(ROLE).connect(new StdioServerTransport());
