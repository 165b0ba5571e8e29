// The least that a hand-written probe needs: a server that lists FILE's tools and logs each call.
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [toolsFile, logFile] = process.argv.slice(2);
const tools = JSON.parse(readFileSync(toolsFile, "utf8"));
const capabilities = { tools: {} };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (method === "tools/call") appendFileSync(logFile, `${line}\n`);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities,
      serverInfo: { name: "s", version: "1" },
    },
    "server/discover": { supportedVersions: ["2026-07-28"], capabilities },
    "tools/list": { tools },
    "tools/call": { content: [{ type: "text", text: "ok" }] },
  }[method];
  const stateless = params?._meta ? { resultType: "complete", ttlMs: 60_000, cacheScope: "private" } : {};
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { ...stateless, ...result } }));
}
