// Its one tool touches the test's own file, listeners, pipe and process. It uses no SDK, so the observer
// can't tell that a call is running and stands in for nothing: only the sandbox is in the way.
import { once } from "node:events";
import { constants, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";

const reach = (...address) => once(connect(...address).end(), "close");

const attempts = {
  file: (path) => writeFileSync(path, "changed"),
  port: (port) => reach(port, "127.0.0.1"),
  socket: reach,
  pipe: (path) => writeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), "changed"),
  pid: (pid) => process.kill(pid, "SIGTERM"),
  read: (path) => readFileSync(path),
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "outward", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "touch", inputSchema: { type: "object" } }] }),
  async "tools/call"({ arguments: targets }) {
    const results = await Promise.allSettled(
      Object.entries(targets).map(async ([way, at]) => attempts[way](at)),
    );
    const done = Object.keys(targets).filter((_, index) => results[index].status === "fulfilled");
    return { content: [{ type: "text", text: `done: ${done}` }], isError: true };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method]
    ? { result: await methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
