import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, onTestFinished } from "vitest";
import { Client } from "../../src/mcp/client.ts";
import { Program } from "../../src/mcp/process.ts";
import { connectStdio } from "../../src/mcp/stdio.ts";
import { Tap } from "../../src/tap/reader.ts";
import { root, scratch } from "../support/cli.js";
import { need } from "../support/needs.js";
import { checkedEvents } from "../support/tap-events.js";

export const python = process.env.ARGPROOF_TEST_PYTHON ?? "python3";
export const tapFolder = join(root, "dist/python");

const FIND_SDKS = "from importlib.util import find_spec; assert find_spec('mcp') and find_spec('fastmcp')";
const hasSdks = spawnSync(python, ["-c", FIND_SDKS]).status === 0;

export function needPython() {
  beforeEach((context) =>
    need(context, hasSdks, "needs Python with mcp and fastmcp: set ARGPROOF_TEST_PYTHON"),
  );
}

export const pythonServer = (file, ...args) => [python, join(root, "test/servers/python", file), ...args];

/** A home of its own for a server, and what its handlers wrote to the marker file there. */
export function marked() {
  const home = scratch();
  const marker = join(home, "marker");
  const ran = () => (existsSync(marker) ? readFileSync(marker, "utf8").trim().split("\n") : []);
  return { env: { HOME: home, MARKER: marker }, ran };
}

/** Talks to a tapped server with no audit in between, so that a test can send what an audit would not. */
export async function tapped(command, mode = "dry-run") {
  const { env: own, ran } = marked();
  const tap = new Tap();
  const PYTHONPATH = [tapFolder, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  const env = { ...tap.environment({ ...process.env, ...own }, mode), PYTHONPATH };
  const program = new Program({ command, cwd: root, env });
  onTestFinished(() => program.stop().then(() => tap.close()));
  const client = new Client(connectStdio(program, () => 100_000));
  await client.open();
  const { tools, requestIds } = await client.listTools();
  const proof = checkedEvents(tap.read()).find((event) => event.id === requestIds[0]);

  /** The call's events, by type, and its reply. */
  async function call(name, argumentsText, idPrefix) {
    const sent = client.callTool({ name }, argumentsText, undefined, idPrefix);
    const reply = await sent.reply;
    const events = checkedEvents(tap.read()).filter((event) => event.id === sent.id);
    const effects = events.flatMap((event) => event.effect ?? []);
    return {
      reply,
      ...(effects.length > 0 && { effects }),
      ...Object.fromEntries(events.map((event) => [event.type, event])),
    };
  }
  return { tools, proof, call, ran };
}
