import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import {
  ListRootsRequestSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { waitForUrl } from "../../src/mcp/http.ts";
import { signIn } from "../../src/mcp/oauth/sign-in.ts";
import { protectedServer } from "../http/oauth-server.js";
import { freePort } from "../http/port.js";
import { scripted } from "../http/support.js";
import { argproofJson, cliPath, scratch, server } from "../support/cli.js";
import { host } from "./support.js";

const STATELESS = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

async function serve(setup, env) {
  const port = await freePort();
  const [program, ...args] = server("http/server.js", setup, String(port));
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: "inherit" });
  onTestFinished(() => void child.kill());
  const url = `http://127.0.0.1:${port}/mcp`;
  await waitForUrl(url, { timeoutMs: 60_000, hasEnded: () => child.exitCode !== null });
  return url;
}

test("guard --url keeps a session, and the server's own requests reach the host", async () => {
  const asked = [];
  const { call } = await host("1.x", ["guard", "--url", await serve("sdk1", { ASK: "roots/list" })], {
    options: { capabilities: { roots: {} } },
    prepare: (client) =>
      client.setRequestHandler(ListRootsRequestSchema, ({ method }) => {
        asked.push(method);
        return { roots: [] };
      }),
  });
  expect(await call("limit", { limt: 5 })).toContain('Did you mean "limit"?');
  expect(await call("limit", { limit: 5 })).toBe('{"limit":5}');
  expect(asked).toEqual(["roots/list"]);
});

test("guard --url speaks the stateless protocol, with its mirrored headers", async () => {
  const { call } = await host("2.x", ["guard", "--url", await serve("sdk2-stateless-only")], {
    options: STATELESS,
  });
  expect(await call("route", { region: "서울", fast: true })).toBe('{"region":"서울","fast":true}');
  expect(await call("route", { region: "a", shard: { id: "1" } })).toContain("/shard/id: must be an integer");
});

test("a stored login is used, and its token never reaches the host", async () => {
  vi.stubEnv("XDG_CONFIG_HOME", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { url } = await protectedServer();
  await signIn(new URL(url), { showPage: (page) => void fetch(page) });
  const guard = spawn(process.execPath, [cliPath, "guard", "--url", url], { cwd: scratch() });
  guard.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
  const [line] = await once(createInterface({ input: guard.stdout }), "line");
  guard.stdin.end();
  expect(JSON.parse(line).result.tools).toMatchObject([{ description: "For ***" }]);
  expect(await once(guard, "close")).toEqual([0, null]);
});

test("record --url records the calls", async () => {
  const out = join(scratch(), "calls.jsonl");
  const { client, call } = await host("2.x", ["record", "--out", out, "--url", await serve("sdk1-json")]);
  await client.listTools();
  expect(await call("limit", { limt: 5 })).toBe('{"limit":20}');
  await client.close();
  const { run } = await argproofJson(["report", out]);
  expect(run.traces).toMatchObject([{ tool: "limit", outcome: "handled", issues: [{ path: "/?limit" }] }]);
});

test("a cancelled call's stream is closed, a cut event stream is reopened, and a refusal becomes an error", async () => {
  const hung = new EventTarget();
  let streams = 0;
  const { url, seen } = await scripted(({ method, message }, response) => {
    const reply = (result) =>
      response
        .writeHead(200, { "mcp-session-id": "s" })
        .end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }, null, 2));
    if (method === "GET") {
      const changed = 'data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n';
      // The first stream is cut, and the next two tries meet an outage.
      streams++;
      if (streams === 2) return response.destroy();
      response.writeHead(streams === 3 ? 503 : 200, { "content-type": "text/event-stream" });
      return streams <= 3 ? response.end() : response.write(changed);
    }
    if (message.method === "initialize")
      return reply({
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "s", version: "1" },
      });
    if (message.method === "tools/list")
      return reply({ tools: [{ name: "hang", inputSchema: { type: "object" } }] });
    if (message.method !== "tools/call")
      return response.writeHead(message.method === "ping" ? 403 : 202).end();
    response.on("close", () => hung.dispatchEvent(new Event("closed")));
    hung.dispatchEvent(new Event("called"));
  });
  let changed;
  const { client } = await host("1.x", ["guard", "--url", url, "--header", "X-Api-Key: k"], {
    prepare(client) {
      changed = new Promise((resolve) =>
        client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
      );
    },
  });
  const cancel = new AbortController();
  hung.addEventListener("called", () => cancel.abort());
  client.callTool({ name: "hang" }, undefined, cancel).catch(() => {});
  await Promise.all([once(hung, "closed"), changed]);
  await expect(client.ping()).rejects.toThrow(/answered HTTP 403/);
  await client.close();
  expect(seen.at(-1)).toMatchObject({
    method: "DELETE",
    headers: { "mcp-session-id": "s", "x-api-key": "k" },
  });
});
