// `node sdk-client.js SAMPLES.jsonl COMMAND…`: what one would script by hand on the official client.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const IN_FLIGHT = 64;
const [samplesFile, command, ...args] = process.argv.slice(2);
const samples = readFileSync(samplesFile, "utf8").trim().split("\n").map(JSON.parse).values();

const client = new Client({ name: "by-hand", version: "1" });
await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
await client.listTools();
const worker = async () => {
  for (const sample of samples) await client.callTool({ name: sample.tool, arguments: sample.arguments });
};
await Promise.all(Array.from({ length: IN_FLIGHT }, worker));
await client.close();
