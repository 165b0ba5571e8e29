import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cli } from "../measure.js";
import { CALLS, connect, ROUNDS, roundTrips, SERVER } from "../round-trips.js";

/** The least that a proxy written in Node can do. */
const RELAY = `const [program, ...args] = process.argv.slice(1);
const server = require("node:child_process").spawn(program, args);
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);`;

export default async function* record() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const recording = (file, ...flags) =>
    connect([...cli, "record", "--out", join(folder, file), ...flags, "--", ...SERVER]);
  const clients = {
    direct: await connect(SERVER),
    recorded: await recording("tapped.jsonl"),
    untapped: await recording("untapped.jsonl", "--no-tap"),
    relayed: await connect([process.execPath, "-e", RELAY, ...SERVER]),
  };
  try {
    const { direct, recorded } = clients;
    const instant = await roundTrips(clients, "search");
    const waiting = await roundTrips({ direct, recorded }, "wait");
    await recorded.close();
    const kept = readFileSync(join(folder, "tapped.jsonl"), "utf8").split('"evidence":"handler"').length - 1;
    if (kept !== 2 * CALLS * (ROUNDS + 1)) throw new Error(`Only ${kept} calls were recorded.`);
    yield {
      what: "round trip through record, to a handler that answers at once",
      atMost: 1.25,
      ...instant("recorded"),
    };
    yield { what: "the same with --no-tap", ...instant("untapped") };
    yield { what: "the same through a relay that only pipes", ...instant("relayed") };
    yield {
      what: "round trip through record, to a handler that waits 1 ms",
      atMost: 1.25,
      ...waiting("recorded"),
    };
  } finally {
    await Promise.all(Object.values(clients).map((client) => client.close()));
    rmSync(folder, { recursive: true });
  }
}
