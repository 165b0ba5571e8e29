import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { cli } from "../measure.js";
import { connect, roundTrips, SERVER } from "../round-trips.js";

const LONG_RUN = 200_000;
const WINDOW = 200;

const residentMegabytes = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;

/** Pipelines the calls, every tenth with a misspelled key. Throws unless each gets one answer, of the right kind. */
async function longRun([program, ...args]) {
  const guard = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const isMisspelled = (id) => id % 10 === 0;
  const open = new Set();
  let sent = 0;
  const send = () => {
    const id = ++sent;
    const params = {
      name: "search",
      arguments: { query: `shoes ${id}`, [isMisspelled(id) ? "limt" : "limit"]: 5 },
    };
    open.add(id);
    guard.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`);
  };
  while (sent < WINDOW) send();
  const memory = [];
  try {
    for await (const line of createInterface({ input: guard.stdout })) {
      const { id, result } = JSON.parse(line);
      if (!open.delete(id) || result.isError !== isMisspelled(id)) throw new Error(`A wrong answer: ${line}`);
      if ((sent - open.size) % (LONG_RUN / 4) === 0) memory.push(residentMegabytes(guard.pid));
      if (sent < LONG_RUN) send();
      else if (open.size === 0) return memory;
    }
    throw new Error(`The guard ended with ${open.size} calls unanswered.`);
  } finally {
    guard.stdin.end();
  }
}

export default async function* guard() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const guarded = (...flags) => [...cli, "guard", ...flags, "--", ...SERVER];
  const clients = {
    direct: await connect(SERVER),
    enforced: await connect([...SERVER, "enforce"]),
    guarded: await connect(guarded()),
    logged: await connect(guarded("--evidence", join(folder, "evidence.jsonl"))),
  };
  try {
    const { enforced, ...proxied } = clients;
    const instant = await roundTrips({ direct: clients.direct, enforced }, "search");
    yield {
      what: "round trip over stdio under enforce, to a handler that answers at once",
      atMost: 1.05,
      ...instant("enforced"),
    };
    const waiting = await roundTrips(proxied, "wait");
    yield {
      what: "round trip through guard, to a handler that waits 1 ms",
      atMost: 1.15,
      ...waiting("guarded"),
    };
    yield { what: "the same with --evidence", ...waiting("logged") };
  } finally {
    await Promise.all(Object.values(clients).map((client) => client.close()));
    rmSync(folder, { recursive: true });
  }
  const memory = await longRun(guarded());
  yield {
    what: "its memory after 200,000 calls, none lost, over that after 50,000",
    ratio: memory.at(-1) / memory[0],
    atMost: 1.2,
    detail: `${memory.map((each) => each.toFixed(0)).join(", ")} MB`,
  };
}
