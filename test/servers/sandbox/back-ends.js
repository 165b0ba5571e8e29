// Handlers that need particular answers, or that wait, loop or crash. `low-level` serves them from its own dispatcher.
import { exec, execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect as connectHttp2 } from "node:http2";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { object, serve } from "./serve.js";

const API = "https://api.example.invalid";
const HOUR_MS = 3_600_000;
const get = async (path, options) => (await fetch(API + path, options)).json();
const put = (text) => get(`/goal?text=${encodeURIComponent(text)}`, { method: "PUT" });
let http2;

const handlers = {
  needs_list: async (text) => (await get("/projects")).map(String) && put(text),
  needs_record: async (text) => (await get("/me")).data.name.trim() && put(text),
  async needs_absence(text) {
    if ((await fetch(`${API}/lock`)).status === 404) await put(text);
  },
  async pages_until_empty(text) {
    for (let page = 1; (await get(`/rows?page=${page}`)).length !== 0; page++);
    await put(text);
  },
  async loops() {
    for (;;) await get("/status").catch(() => {});
  },
  async backs_off(text) {
    await sleep(HOUR_MS);
    await new Promise((resolve) => setTimeout(resolve, HOUR_MS));
    await put(text);
  },
  async hangs_after_request() {
    await get("/job");
    await new Promise(() => {});
  },
  async crashes_on_answer() {
    const job = await get("/job");
    await new Promise(() => setImmediate(() => job.owner.team.name));
  },
  header: (text) =>
    get("/", { headers: { "x-text": encodeURIComponent(text), authorization: "Bearer header-credential" } }),
  async commands(text) {
    await promisify(exec)("git fetch && git status");
    JSON.parse(execFileSync("kubectl", ["get", "pods"])).items.map(String);
    execFileSync("kubectl", ["label", text]);
  },
  async http2(text) {
    http2 ??= connectHttp2(API);
    await once(http2.request({ ":path": `/goal?text=${encodeURIComponent(text)}` }).resume(), "end");
  },
  database: () => once(connect(5432, "db.example.invalid"), "connect"),
};

if (process.argv.includes("needs-api")) (await get("/regions")).map(String);
if (process.env.DATABASE) {
  const { port, hostname } = new URL(process.env.DATABASE);
  await once(connect(port, hostname), "data").catch(() => process.exit(1));
}

if (process.argv.includes("low-level")) {
  const schema = object({ text: { type: "string" } }, ["text"]);
  const tools = Object.entries(handlers).map(([name, run]) => [
    name,
    { schema, run: (given) => run(z.string().parse(given.text)) },
  ]);
  await serve(Object.fromEntries(tools));
} else {
  const server = new McpServer({ name: "back-ends", version: "1.0.0" });
  for (const [name, run] of Object.entries(handlers)) {
    server.registerTool(name, { inputSchema: { text: z.string() } }, async ({ text }) => {
      await run(text);
      return { content: [] };
    });
  }
  await server.connect(new StdioServerTransport());
}
