// A server with no SDK, which misbehaves in the way that its argument names.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const how = process.argv[2];
const write = (text) => process.stdout.write(text);
const send = (message) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const inputSchema = process.env.SCHEMA ?? '{"type":"object","properties":{"n":{"type":"integer"}}}';
const tool = (name) => `{"name":${JSON.stringify(name)},"inputSchema":${inputSchema}}`;
const done = { content: [] };
const capabilities = how === "has-prompts" ? { tools: {}, prompts: {}, resources: {} } : { tools: {} };
let listings = 0;
let asker;

function flood(stream, text) {
  const more = () => stream.write(text, () => setImmediate(more));
  more();
}

function list({ id, params }) {
  const page = Number(params?.cursor ?? 0);
  const name = how === "changes-tools" ? `tool${listings++}` : (process.env.TOOL_NAME ?? `tool${page}`);
  const cursor = { paged: page < 2 && `${page + 1}`, "pages-for-ever": `${page + 1}`, "repeats-cursor": "1" }[
    how
  ];
  const tools =
    how === "deep-schema"
      ? `{"name":"deep","inputSchema":${'{"properties":{"a":'.repeat(1e4)}{}${"}}".repeat(1e4)}},${tool(name)}`
      : tool(name);
  write(
    `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"tools":[${tools}]${cursor ? `,"nextCursor":"${cursor}"` : ""}}}\n`,
  );
}

function call({ id }) {
  if (how === "never-answers-calls") return;
  if (how === "wrong-id") return send({ id: `${id}x`, result: done });
  if (how === "endless-line") return flood(process.stdout, "x".repeat(1 << 20));
  if (how === "exits-mid-reply")
    return process.stdout.write(`{"jsonrpc":"2.0","id":${id},"res`, () => process.exit(1));
  if (how === "input-required")
    return send({ id, result: { resultType: "input_required", inputRequests: {} } });
  if (how === "asks-client") {
    asker = id;
    return send({ id: "question", method: "elicitation/create", params: {} });
  }
  send({ id, result: done });
  if (how === "answers-twice") send({ id, error: { code: -32603, message: "second answer" } });
}

if (how === "dies") {
  console.error("first line\nError: \u001b[31mno config at all", process.env.SERVICE_API_KEY ?? "");
  process.exit(3);
}
if (how === "floods-stdout") flood(process.stdout, "log line\n".repeat(5000));
if (how === "floods-stderr") flood(process.stderr, "log line\n".repeat(5000));
if (how === "leaves-children") {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
  const idle = (detached) =>
    spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached, stdio: "inherit" }).pid;
  appendFileSync(process.env.MARKER, `${[process.pid, idle(false), idle(true)].join("\n")}\n`);
}

for await (const line of createInterface({ input: process.stdin })) {
  if (process.env.WIRE) appendFileSync(process.env.WIRE, `${line}\n`);
  const message = JSON.parse(line);
  if (how === "never-answers" || (how === "leaves-children" && process.env.STALL)) continue;
  if (how === "noisy") write('> npm start\n{"level":"info"}\n[1,2]\nprogress… ');
  if (message.id === "question") send({ id: asker, result: { content: [], isError: true } });
  else if (message.method === "initialize")
    send({ id: message.id, result: { protocolVersion: "2025-06-18", capabilities } });
  else if (message.method === "tools/list") list(message);
  else if (message.method === "prompts/list")
    send({ id: message.id, result: { prompts: [{ name: "a" }, { name: "b" }] } });
  else if (message.method === "resources/templates/list")
    send({ id: message.id, error: { code: -32601, message: "" } });
  else if (message.method === "tools/call") call(message);
}
