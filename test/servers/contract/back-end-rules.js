// Faults that only a back end's own rules make faults, on a dispatcher of its own. FIXED mends them.
import { execFileSync } from "node:child_process";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const { FIXED } = process.env;
const api = async (method, path, body) =>
  (await fetch(`https://api.example.com${path}`, { method, body: body && JSON.stringify(body) })).json();

const handlers = {
  // AppleScript has no \' in its strings.
  remind({ text }) {
    const escaped = text.replace(FIXED ? /["\\]/g : /["'\\]/g, "\\$&");
    execFileSync("osascript", [], { input: `make reminder "${escaped}"` });
  },
  // The back end replaces the whole record.
  async rename({ text }) {
    const stored = FIXED ? await api("GET", "/projects/1") : {};
    await api("PUT", "/projects/1", { ...stored, name: text });
  },
  // A mail header must be ASCII.
  async mail({ text }) {
    const subject = FIXED ? `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=` : text;
    await api("POST", "/mails", { headers: { subject }, draft: false });
  },
  // Filling the advertised default changes what a valid call does.
  remove({ text = FIXED && "default" }) {
    execFileSync("kubectl", ["delete", ...(text ? [`--namespace=${text}`] : [])]);
  },
};

const schemaOf = (name) =>
  name === "remove"
    ? { type: "object", properties: { text: { type: "string", default: "default" } } }
    : { type: "object", properties: { text: { type: "string" } }, required: ["text"] };

const server = new Server({ name: "office", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(handlers).map((name) => ({ name, inputSchema: schemaOf(name) })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args = {} } }) => {
  const isValid = typeof args.text === "string" || (name === "remove" && args.text === undefined);
  if (isValid) await handlers[name](args);
  return { content: [], isError: !isValid };
});
await server.connect(new StdioServerTransport());
