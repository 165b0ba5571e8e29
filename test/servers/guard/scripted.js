// A server with no SDK, whose replies show the exact line of each call. It lists one tool on each page.
import { createInterface } from "node:readline";

const purge = {
  type: "object",
  properties: {
    id: { type: "integer" },
    share: { type: "number" },
    force: { type: "boolean", default: false },
    steps: { type: "array", items: { type: "object", properties: { n: { type: "integer" } } } },
    notes: {},
  },
};
const schemas = { purge, change: {}, die: {}, broken: { properties: { a: { type: "text" } } } };
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let waitingList;

function list({ id, params }) {
  if (process.env.NO_LIST) return send({ id, error: { code: -32603, message: "the catalogue is down" } });
  const page = Number(params?.cursor ?? 0);
  const [name, inputSchema] = Object.entries(schemas)[page];
  const nextCursor = page + 1 < Object.keys(schemas).length ? String(page + 1) : undefined;
  send({ id, result: { tools: [{ name, inputSchema }], nextCursor } });
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  if (method === "tools/list" && process.env.ASK_FIRST && !waitingList) {
    waitingList = message;
    send({ id: "ask", method: "roots/list" });
  } else if (id === "ask") list(waitingList);
  else if (method === "tools/list") list(message);
  else if (params?.name === "die") process.exit(7);
  else {
    if (params?.name === "change") {
      schemas.purge = { type: "object", properties: { name: { type: "string" } } };
      send({ method: "notifications/tools/list_changed" });
    }
    console.log(`{ "id" : ${id ?? null}, "result": {"line":${JSON.stringify(line)}, "n": 1.0} }`);
  }
}
