import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { waitForUrl } from "../../src/mcp/http.ts";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";
import { freePort } from "./port.js";
import { scripted } from "./support.js";

const STATELESS = ["--protocol", "2026-07-28"];

async function served(setup) {
  const port = await freePort();
  const folder = scratch({ wire: "" });
  const env = { MARKER: join(folder, "marker"), WIRE: join(folder, "wire") };
  return { url: `http://127.0.0.1:${port}/mcp`, command: server("http/server.js", setup, String(port)), env };
}

/** A server that argproof did not start. */
async function running(setup) {
  const { url, command, env } = await served(setup);
  const child = spawn(command[0], command.slice(1), { env });
  onTestFinished(() => void child.kill());
  await waitForUrl(url, { timeoutMs: 60_000, hasEnded: () => child.exitCode !== null });
  const calls = () => readFileSync(env.WIRE, "utf8").match(/"tools\/call"/g)?.length ?? 0;
  return { url, command, calls };
}

test.for([
  ["sdk1", [], "2025-11-25"],
  ["sdk1-json", [], "2025-11-25"],
  ["sdk1-per-request", [], "2025-11-25"],
  ["sdk2", [], "2025-11-25"],
  ["sdk2", STATELESS, "2026-07-28"],
  ["sdk2-stateless-only", [], "2026-07-28"],
])("%s %j gives the same traces over HTTP as over stdio", async ([setup, options, protocol]) => {
  const { url, command, env } = await served(setup);
  const stdio = await argproofJson(
    ["audit", "--dry-run", ...options, "--", ...server("http/server.js", setup)],
    { env },
  );
  const { run } = await argproofJson(["audit", "--dry-run", ...options, "--url", url, "--", ...command], {
    env,
  });
  expect(run.layers[0].protocol).toBe(protocol);
  expect(run.tools.map((tool) => tool.mode)).toEqual(["dry-run", "dry-run", "dry-run"]);
  expect(run.traces.find((trace) => trace.sample === "limit/limit:missing").received).toBe('{"limit":20}');
  // The SDK rejects an object in a mirrored argument before it validates, and so in other words.
  const unmirrorable = protocol === "2026-07-28" ? ["route/region:object-for-string"] : [];
  const comparable = ({ traces }) =>
    traces.map((trace) => (unmirrorable.includes(trace.sample) ? trace.outcome : trace));
  expect(comparable(run)).toEqual(comparable(stdio.run));
  expect(existsSync(env.MARKER)).toBe(false);
});

test("a URL alone gets no call", async () => {
  const { url, calls } = await running("sdk1");
  const { run, code } = await argproofJson(["audit", "--dry-run", "--url", url]);
  expect(run.tools.map((tool) => tool.mode)).toEqual(["skipped", "skipped", "skipped"]);
  expect([code, calls()]).toEqual([3, 0]);
});

test("--live sends the given samples, with headers that the SDK accepts", async () => {
  const { url, calls } = await running("sdk2");
  const samples = ['{"region":" 서울\\n","shard":{"id":7.0},"fast":true}', '{"region":1}'];
  const cwd = scratch({
    "s.jsonl": samples.map((text) => `{"tool":"route","arguments":${text}}\n`).join(""),
  });
  const options = [...STATELESS, "--url", url, "--live", "route", "--samples", "s.jsonl"];
  const { run } = await argproofJson(["audit", ...options], { cwd });
  expect(run.traces.map((trace) => trace.reply)).toEqual(["success", "isError"]);
  expect(calls()).toBe(2);
});

test("a command is not started for a URL that answers already", async () => {
  const { url, command, calls } = await running("sdk1");
  const { code, stderr } = await argproof(["audit", "--dry-run", "--url", url, "--", ...command]);
  expect([code, calls()]).toEqual([2, 0]);
  expect(stderr).toContain("already");
});

test("a 401 says what is needed, and a header's value is never shown", async () => {
  const { url, seen } = await scripted(({ headers }, response) =>
    response
      .writeHead(401, { "www-authenticate": `Bearer error="${headers.authorization ?? "none"}"` })
      .end(),
  );
  const bare = await argproof(["lint", "--url", url]);
  expect([bare.code, bare.stderr]).toEqual([
    2,
    expect.stringContaining('--header "Authorization: Bearer …"'),
  ]);
  const { stderr } = await argproof([
    "lint",
    "--url",
    url,
    "--header",
    "Authorization: Bearer hunter2hunter2",
  ]);
  expect(seen.at(-1).headers.authorization).toBe("Bearer hunter2hunter2");
  expect(stderr).not.toContain("hunter2");
});
