// The floor: `node bare-client.js SAMPLES.jsonl COMMAND…` pipelines the samples, reads each reply and judges nothing.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const [samplesFile, program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
const samples = readFileSync(samplesFile, "utf8").trim().split("\n").map(JSON.parse);
const WINDOW = Number(process.env.WINDOW ?? 500);

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
let sent = 0;
let answered = 0;
let isReady = false;
let unfinished = "";

const clientInfo = { name: "bare", version: "1" };
server.stdin.write(
  line({
    id: "start",
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
  }),
);
server.stdout.setEncoding("utf8").on("data", (chunk) => {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  let out = "";
  for (const { id } of lines.map((each) => JSON.parse(each))) {
    if (id === "start")
      out += line({ method: "notifications/initialized" }) + line({ id: "list", method: "tools/list" });
    else if (id === "list") isReady = true;
    else if (id !== undefined) answered++;
  }
  for (; isReady && sent < samples.length && sent - answered < WINDOW; sent++) {
    out += line({
      id: sent,
      method: "tools/call",
      params: { name: samples[sent].tool, arguments: samples[sent].arguments },
    });
  }
  if (out) server.stdin.write(out);
  if (answered === samples.length) server.kill();
});
server.on("close", () => {
  process.exitCode = answered === samples.length ? 0 : 2;
});
