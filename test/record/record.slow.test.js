import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { argproof, argproofJson, cliPath, scratch, server } from "../support/cli.js";

const SECRET = "hunter2-7c1e";
const SHOP = server("record/server.js");
const newFile = () => join(scratch(), "calls.jsonl");
const script = (code) => [process.execPath, "-e", code];

/** A real SDK client as the host. */
async function host(out, { command = SHOP, flags = [], env } = {}) {
  const args = [cliPath, "record", "--out", out, ...flags, "--", ...command];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: "pipe" });
  const stderr = buffer(transport.stderr).then(String);
  const client = new Client({ name: "host", version: "1" });
  await client.connect(transport);
  await client.listTools();
  const call = async (name, values) => (await client.callTool({ name, arguments: values })).content[0].text;
  return { call, close: () => client.close().then(() => stderr) };
}

async function recorded(calls, options) {
  const out = newFile();
  const { call, close } = await host(out, options);
  for (const [name, values] of calls) await call(name, values).catch(() => {});
  await close();
  return { out, run: (await argproofJson(["report", out])).run };
}

function start(command, out = newFile(), env = {}) {
  return spawn(process.execPath, [cliPath, "record", "--out", out, "--", ...command], {
    env: { ...process.env, ...env },
  });
}

describe("the proxy", () => {
  test("passes any bytes unchanged in both directions, and stderr too", async () => {
    const bytes = Buffer.concat([
      Buffer.from('{ "id":1, "method":"tools/call","params":{"n":10.0}}\r\n\n'),
      Buffer.from(Array.from({ length: 3_000_000 }, (_, n) => (n * 7) % 256)),
    ]);
    const child = start(script("console.error('hello'); process.stdin.pipe(process.stdout)"));
    child.stdin.end(bytes);
    const [stdout, stderr, [code]] = await Promise.all([
      buffer(child.stdout),
      buffer(child.stderr),
      once(child, "close"),
    ]);
    expect(stdout.equals(bytes)).toBe(true);
    expect([String(stderr).split("\n")[0], code]).toEqual(["hello", 0]);
  });

  test("a slow host still gets the server's last output", async () => {
    const child = start(script("process.stdout.write(Buffer.alloc(400_000))"));
    await new Promise((resolve) => setTimeout(resolve, 1500));
    expect((await buffer(child.stdout)).length).toBe(400_000);
  });

  test("ends as the server does, while the host keeps stdin open", async () => {
    expect(await once(start(script("process.exit(7)")), "exit")).toEqual([7, null]);
    expect(await once(start(script("process.kill(process.pid, 'SIGTERM')")), "exit")).toEqual([
      null,
      "SIGTERM",
    ]);
  });

  test("passes a signal on, and leaves no temporary file", async () => {
    const TMPDIR = scratch();
    const waiting =
      "process.on('SIGTERM', () => process.stdout.write('bye', () => process.exit(9))); console.log(); process.stdin.resume()";
    const child = start(script(waiting), newFile(), { TMPDIR });
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    const [stdout, ending] = await Promise.all([buffer(child.stdout), once(child, "close")]);
    expect([String(stdout), ending, readdirSync(TMPDIR)]).toEqual(["bye", [9, null], []]);
  });

  test("a missing command is exit 2", async () => {
    const { code, stderr } = await argproof(["record", "--out", newFile(), "--", "no-such-program"]);
    expect([code, stderr]).toEqual([
      2,
      'argproof: The server could not be started: there is no command "no-such-program".\n',
    ]);
  });

  test("a whole line given as the program's name is not recorded", async () => {
    const out = newFile();
    const { code } = await argproof(["record", "--out", out, "--", `node server.js --token ${SECRET}`]);
    expect([code, existsSync(out)]).toEqual([2, false]);
  });

  test("an audit of the host's entry intercepts the handlers, and adds nothing to the recording", async () => {
    const out = newFile();
    const recorder = [process.execPath, cliPath, "record", "--out", out, "--", ...SHOP];
    const { run } = await argproofJson(["audit", "--dry-run", "--tool", "search", "--", ...recorder]);
    expect([run.tools[0].mode, run.traces[0].evidence]).toEqual(["dry-run", "handler"]);
    expect(existsSync(out)).toBe(false);
  });

  test.each([
    [7, "crashed"],
    [0, "timeout"],
  ])("a call that is open when the server exits with %i is recorded as %s", async (code, outcome) => {
    const out = newFile();
    const child = start(script(`process.stdin.on("data", () => process.exit(${code}))`), out);
    child.stdin.write('{"id":1,"method":"tools/call","params":{"name":"search"}}\n');
    await once(child, "exit");
    expect((await argproofJson(["report", out])).run.traces).toMatchObject([{ outcome }]);
  });
});

describe("a fault in recording breaks no call", () => {
  const other = join(scratch({ "notes.txt": "mine" }), "notes.txt");

  test.each([
    ["a folder", scratch()],
    ["a path below a file", join(other, "calls.jsonl")],
    ["another file", other],
    ["the protocol's own stream", "/dev/stdout"],
  ])("%s as --out", async (_, out) => {
    const { call, close } = await host(out);
    expect(await call("search", { query: "a" })).toBe('{"query":"a","limit":20}');
    expect(await close()).toMatch(/^argproof: Can't record to .* Calls still pass through\.\n$/);
    expect(readFileSync(other, "utf8")).toBe("mine");
  });

  test("no folder for temporary files", async () => {
    const { run } = await recorded([["search", { query: "a" }]], { env: { TMPDIR: join(other, "tmp") } });
    expect(run.traces).toMatchObject([{ outcome: "handled", evidence: "response" }]);
  });
});

describe("the recording", () => {
  test("has each call's mistakes and changes, by path and type", async () => {
    const { out, run } = await recorded([
      ["search", { query: "a", limit: 5 }],
      ["search", { query: "a", limit: "5" }],
      ["search", { limit: 5 }],
      ["search", { query: "a", dry_run: true }],
      ["search", { query: "a", limit: 5, items: [{ sku: 1 }, { sku: 2 }] }],
      ["search", { query: "b", limit: "6" }],
    ]);
    const quoted = {
      valid: false,
      outcome: "handled",
      evidence: "handler",
      issues: [{ path: "/limit", keyword: "type", type: "string" }],
      changes: [
        { path: "/limit", kind: "converted", layer: "server", types: { before: "string", after: "number" } },
      ],
    };
    expect(run).toMatchObject({ kind: "recording", source: { name: "shop", version: "1.2.3" } });
    expect(run.layers[0].versions).toHaveProperty("@modelcontextprotocol/sdk");
    expect(run.traces).toMatchObject([
      { valid: true, outcome: "handled", changes: [] },
      quoted,
      { valid: false, outcome: "rejected", issues: [{ path: "/query", keyword: "required" }] },
      {
        valid: true,
        issues: [{ path: "/?dryRun", type: "boolean" }],
        changes: [
          { path: "/?dryRun", kind: "dropped" },
          { path: "/limit", kind: "filled", types: { after: "number" } },
        ],
      },
      { outcome: "rejected", issues: [{ path: "/items/*/sku", keyword: "type", type: "number" }] },
      quoted,
    ]);
    expect((await argproof(["report", out])).stdout).toMatch(/search +limit +2 \/ 6 .*wrong type: string/);
  });

  test("holds no secret, wherever it was sent", async () => {
    const { out, run } = await recorded(
      [
        ["search", { query: SECRET, limit: SECRET }],
        ["search", { query: "a", [SECRET]: { [SECRET]: SECRET } }],
        ["search", { query: "a", labels: { [SECRET]: SECRET } }],
        ["search", { query: "a", items: [{ sku: "a", [SECRET]: 1 }] }],
        ["search", { query: { $argproof: SECRET } }],
        ["fail", { token: SECRET }],
        [SECRET, { query: "a" }],
      ],
      { command: [...SHOP, `--key=${SECRET}`], env: { API_KEY: SECRET } },
    );
    expect(readFileSync(out, "utf8")).not.toContain("hunter");
    expect(statSync(out).mode & 0o077).toBe(0);
    expect(run.traces.map(({ tool, issues }) => `${tool} ${issues?.[0].path}`)).toEqual([
      "search /limit",
      "search /?",
      "search /labels/*",
      "search /items/*/?",
      "search /query",
      "fail undefined",
      "? ",
    ]);
  });

  test("claims no more than the reply shows with --no-tap", async () => {
    const { run } = await recorded(
      [
        ["search", { query: "a" }],
        ["search", {}],
      ],
      { flags: ["--no-tap"] },
    );
    expect(run.traces).toMatchObject([
      { outcome: "handled", evidence: "response", changes: [] },
      { outcome: "error", evidence: "response", valid: false },
    ]);
  });

  test("takes two recorders at once, after a line that was cut off", async () => {
    const { out } = await recorded([
      ["search", { query: "a" }],
      ["search", { query: "b" }],
    ]);
    writeFileSync(out, readFileSync(out).subarray(0, -20));
    const cut = (await argproofJson(["report", out])).run;
    expect([cut.traces.length, cut.notices[0].facts]).toEqual([1, { lines: "1" }]);

    await Promise.all(
      [1, 2].map(async () => {
        const { call, close } = await host(out);
        await Promise.all(Array.from({ length: 200 }, () => call("search", { query: "a" })));
        await close();
      }),
    );
    const { run } = await argproofJson(["report", out]);
    expect([run.traces.length, run.notices[0].facts]).toEqual([401, { lines: "1" }]);
  });

  test("of a newer format is refused by name", async () => {
    const out = join(scratch({ "new.jsonl": '{"argproofRecording":2}\n' }), "new.jsonl");
    const { code, stderr } = await argproof(["report", out]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("format version 2")]);
  });
});

test("the tap's file is emptied as the session goes, and no event is lost to that", async () => {
  const out = newFile();
  const { call, close } = await host(out);
  const tapFile = await call("tap_file", {});
  let calls = 1;
  for (const end = Date.now() + 1800; Date.now() < end; calls++) await call("search", { query: SECRET });
  const kept = () =>
    readdirSync(dirname(tapFile))
      .map((name) => readFileSync(join(dirname(tapFile), name), "utf8"))
      .join("");
  await expect.poll(kept, { timeout: 10_000 }).toBe("");
  await close();
  expect(existsSync(dirname(tapFile))).toBe(false);
  expect(readFileSync(out, "utf8").match(/"outcome":"handled","evidence":"handler"/g)).toHaveLength(calls);
});

test("an endless pattern or a bottomless value costs that call its verdict, and nothing else", async () => {
  const inputSchema = { type: "object", properties: { a: { type: "string", pattern: "^(a+)+$" } } };
  const listing = JSON.stringify({ tools: [{ name: "t", inputSchema }] });
  const answering = `require("readline").createInterface(process.stdin).on("line", (line) =>
    console.log(JSON.stringify({ id: JSON.parse(line).id, result: ${listing} })))`;
  const values = [`"${"a".repeat(60)}!"`, "[".repeat(5000) + "]".repeat(5000), "1"];
  const calls = values.map(
    (a, id) => `{"id":${id},"method":"tools/call","params":{"name":"t","arguments":{"a":${a}}}}\n`,
  );
  const out = newFile();
  const child = start(script(answering), out);
  child.stdin.write(`{"id":"list","method":"tools/list"}\n${calls.join("")}`);
  await expect
    .poll(() => existsSync(out) && readFileSync(out, "utf8").includes('"call"'), { timeout: 20_000 })
    .toBe(true);
  child.stdin.end();
  expect(
    String(await buffer(child.stdout))
      .trim()
      .split("\n"),
  ).toHaveLength(4);
  const { run } = await argproofJson(["report", out]);
  expect(run.traces.map(({ outcome, valid }) => [outcome, valid])).toEqual([
    ["handled", undefined],
    ["handled", undefined],
    ["handled", false],
  ]);
});
