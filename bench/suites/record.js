import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { cli, interleave, root } from "../measure.js";

const CALLS = 500;
const ROUNDS = 21;
const SERVER = [process.execPath, `${root}test/servers/record/server.js`];
/** The least that a proxy written in Node can do. */
const RELAY = `const [program, ...args] = process.argv.slice(1);
const server = require("node:child_process").spawn(program, args);
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);`;

async function connect([command, ...args]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args }));
  await client.listTools();
  return client;
}

export default async function* record() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const out = join(folder, "calls.jsonl");
  const clients = {
    direct: await connect(SERVER),
    recorded: await connect([...cli, "record", "--out", out, "--", ...SERVER]),
    relayed: await connect([process.execPath, "-e", RELAY, ...SERVER]),
  };
  const calling = (client) => async () => {
    for (let n = 0; n < CALLS; n++)
      await client.callTool({ name: "search", arguments: { query: `shoes ${n}` } });
  };
  try {
    const contenders = Object.entries(clients).map(([name, client]) => [name, calling(client)]);
    const { direct, recorded, relayed } = await interleave(Object.fromEntries(contenders), ROUNDS);
    await clients.recorded.close();
    const kept = readFileSync(out, "utf8").split('"evidence":"handler"').length - 1;
    if (kept !== CALLS * (ROUNDS + 1)) throw new Error(`Only ${kept} calls were recorded.`);
    const detail = (time) =>
      `${((1000 * time) / CALLS).toFixed(0)} µs against ${((1000 * direct) / CALLS).toFixed(0)} µs`;
    yield {
      what: "an SDK client's round trip through record, against a direct one",
      ratio: recorded / direct,
      atMost: 1.25,
      detail: detail(recorded),
    };
    yield {
      what: "the same through a relay that only pipes",
      ratio: relayed / direct,
      detail: detail(relayed),
    };
  } finally {
    await Promise.all(Object.values(clients).map((client) => client.close()));
    rmSync(folder, { recursive: true });
  }
}
