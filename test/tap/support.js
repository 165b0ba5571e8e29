import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { Tap } from "../../src/tap/reader.ts";
import { root, scratch } from "../support/cli.js";
import { checkedEvents } from "../support/tap-events.js";

const stops = [];
afterAll(() => {
  for (const stop of stops) stop();
});

/** Speaks JSON-RPC to one of our test servers with the Node tap in it, so that a test chooses each request's id. */
export async function tapped([program, ...args], mode, { cwd = root, env: more } = {}) {
  const tap = new Tap();
  const marker = join(scratch(), "marker");
  const env = tap.environment({ ...process.env, NODE_OPTIONS: undefined, MARKER: marker, ...more }, mode);
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(/".*tap\.cjs"/, JSON.stringify(join(root, "dist/tap.cjs")));
  const child = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  stops.push(() => {
    child.stdin.end();
    child.kill();
    tap.close();
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** The reply, and the request's events by type. */
  async function request(id, method, params = {}) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    let reply;
    while (reply?.id !== id) reply = JSON.parse((await lines.next()).value);
    const events = checkedEvents(tap.read()).filter((event) => event.id === id);
    return {
      reply,
      text: reply.result?.content?.[0]?.text,
      ...Object.fromEntries(events.map((each) => [each.type, each])),
    };
  }

  const clientInfo = { name: "test", version: "1" };
  await request("start", "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const listing = await request("list", "tools/list");
  let lastId = 0;
  return {
    tap,
    listing,
    call: (name, values = {}, id = ++lastId) => request(id, "tools/call", { name, arguments: values }),
    ran: () => (existsSync(marker) ? readFileSync(marker, "utf8").trim().split("\n") : []),
  };
}
