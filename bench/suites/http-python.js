// A default audit over HTTP, and of Python servers, against a bare client that makes the same calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../test/http/port.js";
import { cli, command, interleave, root } from "../measure.js";

const COUNT = 3000;
const env = { ...process.env, MARKER: devNull };
const samples = Array.from({ length: COUNT }, (_, index) => ({
  tool: "limit",
  arguments: { limit: 1 + (index % 50) },
}));

const message = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const clientInfo = { name: "bare", version: "1" };
const initialize = message(0, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
const initialized = message(undefined, "notifications/initialized");
const calls = samples.map(({ tool, ...rest }, index) =>
  message(index + 1, "tools/call", { name: tool, ...rest }),
);

async function withServer([program, ...args], use) {
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
  await use(child).finally(() => child.kill());
  await once(child, "close");
}

async function bareStdio({ stdin, stdout }) {
  const replies = createInterface(stdout)[Symbol.asyncIterator]();
  stdin.write(`${initialize}\n`);
  await replies.next();
  stdin.write(`${[initialized, ...calls].join("\n")}\n`);
  for (const _ of calls) JSON.parse((await replies.next()).value);
}

async function bareHttp(url) {
  const agent = new Agent({ keepAlive: true, maxSockets: 8 });
  const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const post = async (body) => {
    const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
    headers["mcp-session-id"] ??= response.headers["mcp-session-id"];
    return text(response);
  };
  while (!(await post(initialize).catch(() => false))) await sleep(25);
  await post(initialized);
  await Promise.all(calls.map(post));
  agent.destroy();
}

export default async function* suite() {
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const file = join(folder, "samples.json");
  writeFileSync(file, JSON.stringify(samples));

  async function compare(what, server, bare, options = []) {
    const audit = command([...cli, "audit", "--samples", file, ...options, "--", ...server], {
      env,
      exits: [0],
    });
    const times = await interleave({ audit, bare: () => withServer(server, bare) }, 3);
    const detail = `${times.audit.toFixed(0)} ms, ${times.bare.toFixed(0)} ms`;
    return {
      what: `${COUNT} samples ${what} / bare client`,
      ratio: times.audit / times.bare,
      atMost: 2,
      detail,
    };
  }

  try {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/mcp`;
    const server = [process.execPath, `${root}test/servers/http/server.js`, "sdk1", String(port)];
    yield await compare("over HTTP", server, () => bareHttp(url), ["--url", url]);
    const python = process.env.ARGPROOF_TEST_PYTHON;
    for (const setup of python ? ["py-mcp-fastmcp", "py-fastmcp"] : []) {
      yield await compare(
        `on ${setup}`,
        [python, `${root}test/servers/python/reference.py`, setup],
        bareStdio,
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
