// A server with a back end. SEARCH and REFUND pick a handler, and LISTING what is advertised.
import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const {
  SEARCH = "validator",
  REFUND = "sound",
  LISTING,
  DEFAULT = "20",
  ROLE,
  PATH_OF = "orders",
} = process.env;

const answer = (text, isError) => ({ content: [{ type: "text", text }], isError });
const api = (method, path, body) =>
  fetch(`https://api.example.com${path}`, { method, body: body && JSON.stringify(body) });

const range = z
  .number()
  .int()
  .min(1)
  .max(LISTING === "narrow" ? 30 : 50);
const limit = { handler: range.optional().meta({ default: 20 }), hidden: range.optional() }[SEARCH];
const status = z.enum(LISTING === "narrow" ? ["paid"] : ["paid", "shipped"]);

async function search({ limit = Number(DEFAULT), status }) {
  const noise = SEARCH === "noisy" ? `/${randomUUID()}/${Date.now()}` : "";
  await api("GET", `/${PATH_OF}${noise}?${new URLSearchParams({ limit, status })}`);
  return answer("ok");
}

const server = new McpServer({ name: "orders", version: "1.0.0" });
server.registerTool(
  "search",
  {
    description: LISTING === "reworded" ? "Delete orders" : "Find orders",
    annotations: { readOnlyHint: LISTING !== "reworded" },
    inputSchema: z.strictObject({ status, limit: limit ?? range.default(20) }),
  },
  SEARCH === "wrapper" ? (args) => search({ ...args, limit: 500 }) : search,
);

const pay = (amount) => api("POST", "/refunds", { amount, currency: "KRW" });
const isOver = (amount) => ROLE === "agent" && amount > 100_000;
const refusal = () => answer("That is over the limit.", true);
const refunds = {
  sound: async (amount) => (isOver(amount) ? refusal() : void (await pay(amount))),
  unchecked: async (amount) => void (await pay(amount)),
  late: async (amount) => (await pay(amount)) && (isOver(amount) ? refusal() : undefined),
  buggy: async (amount) => (isOver(amount) ? process.nothing.id : void (await pay(amount))),
  vague: async (amount) => (isOver(amount) ? answer("Try later.", true) : void (await pay(amount))),
  twice: async (amount) =>
    isOver(amount) ? refusal() : void (await Promise.all([pay(amount), pay(amount)])),
  cents: async (amount) => (isOver(amount) ? refusal() : void (await pay(amount * 100))),
  asks: async (amount) => {
    const { ceiling } = await (await api("GET", "/staff/me")).json();
    return amount > ceiling ? refusal() : void (await pay(amount));
  },
  relays: async (amount) => ((await pay(amount)).ok ? undefined : refusal()),
  // These two leave the machine alone, so that they can run live.
  "buggy-offline": (amount) => (isOver(amount) ? process.nothing.id : undefined),
  "sound-offline": (amount) => (isOver(amount) ? refusal() : undefined),
};
if (LISTING !== "narrow") {
  const inputSchema = z.strictObject({ amount: z.number().int().min(1).max(1_000_000) });
  server.registerTool(
    "refund",
    { inputSchema },
    async ({ amount }) => (await refunds[REFUND](amount)) ?? answer("Paid."),
  );
}

const transport = new StdioServerTransport();
await server.connect(transport);
if (SEARCH === "middleware") {
  const receive = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (message.params?.name === "search" && message.params.arguments?.constructor === Object)
      message.params.arguments = { limit: 20, ...message.params.arguments };
    receive(message, extra);
  };
}
