// Tools on the low-level Server, which are seen only through their replies and actions.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { info } from "../node/serve.js";

const API = "https://api.example.invalid";
const object = (properties, required = []) => ({ type: "object", properties, required });
const text = { type: "string" };
const limit = { type: "integer", minimum: 1, maximum: 50 };
const isLimit = (value) => Number.isInteger(value) && value >= 1 && value <= 50;
const fail = (message) => {
  throw new Error(message);
};

const tools = {
  unchecked: [object({ limit }, ["limit"]), () => "saved"],
  closed: [{ ...object({ limit }, ["limit"]), additionalProperties: false }, () => "saved"],
  echoes: [object({ limit }, ["limit"]), ({ limit }) => `Showing ${limit} rows`],
  "takes-quoted": [
    object({ limit }, ["limit"]),
    ({ limit }) => (isLimit(typeof limit === "string" ? Number(limit) : limit) ? "saved" : fail("bad limit")),
  ],
  "refuses-quietly": [
    object({ id: text }, ["id"]),
    ({ id }) => (typeof id === "string" ? "done" : '{"error":"id must be a string"}'),
  ],
  "quotes-the-value": [
    object({ limit }, ["limit"]),
    ({ limit }) => (isLimit(limit) ? `Showing ${limit} rows` : `${limit} is out of range`),
  ],
  "always-refuses": [object({ limit }, ["limit"]), () => "Error: no API key"],
  // What a server on a runtime with no tap shows of z.coerce.boolean().
  coerces: [object({ force: { type: "boolean" } }, ["force"]), ({ force }) => `force=${Boolean(force)}`],

  "needs-unit": [
    object({ city: text, unit: text }),
    ({ unit }) => (unit === undefined ? fail("The argument unit is missing") : "20"),
  ],
  "says-so": [
    object({ unit: { ...text, description: "Required unless the account has one." } }),
    ({ unit }) => (unit === undefined ? fail("The argument unit is missing") : "20"),
  ],
  "takes-either": [
    object({ city: text, zip: text }),
    ({ city, zip }) => ((city ?? zip) === undefined ? fail("city or zip is required") : "20"),
  ],
  "says-when": [
    object({ action: { enum: ["diff"] }, other: { ...text, description: "Second text, for diff" } }, [
      "action",
    ]),
    ({ other }) => (other === undefined ? fail("other is required for diff") : "same"),
  ],
  "lost-const": [
    object({ all: { const: false } }),
    (sent) =>
      fetch(`${API}/export`, {
        method: "POST",
        body: JSON.stringify(z.strictObject({ all: z.boolean().optional() }).parse(sent)),
      }),
  ],
  "reads-members": [
    object({ at: object({ lat: { type: "number" } }), tags: { type: "array", items: object({ id: text }) } }),
    ({ at, tags }) => fetch(`${API}/near?${at ? `lat=${at.lat}` : ""}${tags ? `&tag=${tags[0]?.id}` : ""}`),
  ],
  purge: [
    object({ id: text, dryRun: { type: "boolean" } }, ["id"]),
    ({ id, dryRun }) =>
      fetch(`${API}/items/${encodeURIComponent(id)}`, { method: dryRun ? "GET" : "DELETE" }),
  ],
};

const server = new Server(info, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(tools).map(([name, [inputSchema]]) => ({ name, inputSchema })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  try {
    const result = await tools[params.name][1](params.arguments ?? {});
    return { content: [{ type: "text", text: typeof result === "string" ? result : "sent" }] };
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: error.message }] };
  }
});
await server.connect(new StdioServerTransport());
