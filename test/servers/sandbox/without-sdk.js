// Speaks JSON-RPC by hand. With `in-turn`, one loop serves every call that is waiting.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, createWriteStream } from "node:fs";
import { open } from "node:fs/promises";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";

const handlers = {
  runs: ({ name }) => execFileSync("cluster", ["delete", `${name}`]),
  pipes: ({ name }) => {
    const child = spawn("database");
    child.stdin.end(`drop ${name}`);
    return once(child, "close");
  },
  streams: ({ name }) => once(createWriteStream("/tmp/streamed").end(`drop ${name}`), "close"),
  async opens({ name }) {
    const file = await open("/tmp/opened", "w");
    await file.writeFile(`drop ${name}`);
    await file.close();
  },
  // It turns a bad call down in words alone, with no `isError`.
  logs(args) {
    appendFileSync("/tmp/calls", `${JSON.stringify(args)}\n`);
    return typeof args.name === "string" ? "done" : "name must be a string";
  },
};
const inputSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "without-sdk", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: Object.keys(handlers).map((name) => ({ name, inputSchema })) }),
  async "tools/call"({ name, arguments: args = {} }) {
    await setImmediate();
    try {
      return { content: [{ type: "text", text: String(await handlers[name](args)) }] };
    } catch (error) {
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  },
};

async function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const result = await methods[method]?.(params);
  const error = result ? undefined : { code: -32601, message: "Method not found" };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result, error })}\n`);
}

const waiting = [];
async function answerInTurn(line) {
  if (waiting.push(line) > 1) return;
  for (; waiting.length > 0; waiting.shift()) await answer(waiting[0]);
}

createInterface({ input: process.stdin }).on("line", process.argv[2] === "in-turn" ? answerInTurn : answer);
