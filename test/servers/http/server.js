// node server.js SETUP [PORT]: the same tools on each SDK, over HTTP where there is a port and else stdio.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { z } from "zod";

const [setup, port] = process.argv.slice(2);

function withTools(server) {
  const echo = async (args, extra) => {
    for (const method of process.env.ASK?.split(",") ?? []) {
      await extra.sendRequest({ method }, z.object({})).catch(() => {});
    }
    if (process.env.MARKER) appendFileSync(process.env.MARKER, "ran\n");
    return { content: [{ type: "text", text: JSON.stringify(args) }] };
  };
  const inputs = {
    limit: { limit: z.number().int().min(1).max(50).default(20) },
    create_event: {
      title: z.string().min(1),
      date: z.string().regex(/^\d{4}-\d{2}-\d{2}$/),
      attendees: z.array(z.email()).default([]),
      allDay: z.boolean().optional(),
    },
    route: {
      region: z.string().meta({ "x-mcp-header": "Region" }),
      shard: z.object({ id: z.coerce.number().int().meta({ "x-mcp-header": "Shard" }) }).optional(),
      fast: z.boolean().default(false).meta({ "x-mcp-header": "Fast" }),
    },
  };
  for (const [name, shape] of Object.entries(inputs)) {
    server.registerTool(name, { inputSchema: z.object(shape) }, echo);
  }
  return server;
}

/** With WIRE set, each body is appended to that file as a line. */
function listen(handle) {
  createServer(async (request, response) => {
    const body = (await text(request)) || undefined;
    if (body && process.env.WIRE) appendFileSync(process.env.WIRE, `${body}\n`);
    await handle(request, response, body);
  }).listen(Number(port), "127.0.0.1");
}

async function sdk1() {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const make = () => withTools(new McpServer({ name: "http-test", version: "1.0.0" }));
  if (!port) {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    return make().connect(new StdioServerTransport());
  }
  const { StreamableHTTPServerTransport } = await import(
    "@modelcontextprotocol/sdk/server/streamableHttp.js"
  );
  const sessions = new Map();
  listen(async (request, response, body) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: setup === "sdk1-per-request" ? undefined : randomUUID,
        enableJsonResponse: setup === "sdk1-json",
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await make().connect(transport);
    }
    await transport.handleRequest(request, response, body && JSON.parse(body));
  });
}

async function sdk2() {
  const { McpServer, createMcpHandler } = await import("@modelcontextprotocol/server");
  const make = () => withTools(new McpServer({ name: "http-test", version: "1.0.0" }));
  const options = setup === "sdk2-stateless-only" ? { legacy: "reject" } : {};
  if (!port) return (await import("@modelcontextprotocol/server/stdio")).serveStdio(make, options);
  const handler = createMcpHandler(make, options);
  listen(async (request, response, body) => {
    const { method, headers, url } = request;
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, { method, headers, body }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  });
}

await (setup.startsWith("sdk1") ? sdk1() : sdk2());
