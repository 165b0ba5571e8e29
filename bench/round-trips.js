// An SDK client's round trips to one server, directly and through a proxy.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { interleave, root } from "./measure.js";

export const CALLS = 200;
export const ROUNDS = 21;
export const SERVER = [process.execPath, `${root}test/servers/record/server.js`];

export async function connect([command, ...args]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args }));
  await client.listTools();
  return client;
}

/** Times calls to `name` through each client, and gives each one's figures against the direct client's. */
export async function roundTrips(clients, name) {
  const calling = (client) => async () => {
    for (let n = 0; n < CALLS; n++) await client.callTool({ name, arguments: { query: `shoes ${n}` } });
  };
  const contenders = Object.entries(clients).map(([way, client]) => [way, calling(client)]);
  const times = await interleave(Object.fromEntries(contenders), ROUNDS);
  return (way) => ({
    ratio: times[way] / times.direct,
    detail: [way, "direct"]
      .map((each) => `${((1000 * times[each]) / CALLS).toFixed(0)} µs`)
      .join(" against "),
  });
}
