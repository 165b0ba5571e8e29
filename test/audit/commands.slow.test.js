import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { argproof, cliPath, root, scratch } from "../support/cli.js";
import { auditOf, NO_SANDBOX, node, noticeCodes } from "./support.js";

const plain = node("plain.js");

describe("modes", () => {
  const samples = [
    '{"id":"ten","tool":"limit","arguments":{"limit":10}}',
    '{"id":"other","tool":"create_event","arguments":{"title":"t","date":"2027-01-02"}}',
  ];

  test("--live runs only the named tool's handler, and stores no result", async () => {
    const { run, handled, trace, stdout } = await auditOf(node("setups.js", "sdk1-zod4"), {
      samples,
      flags: ["--live", "lim*"],
    });
    expect(run.tools.map(({ mode }) => mode)).toEqual(["live", "sandbox"]);
    expect(handled).toEqual(['{"limit":10}']);
    expect(trace("ten")).toMatchObject({
      outcome: "handled",
      evidence: "handler",
      received: '{"limit":10}',
      reply: "success",
    });
    expect(stdout).not.toContain("RESULT-TEXT");
  });

  test("--live alone sends generated samples into the sandbox", async () => {
    const { run, handled } = await auditOf(plain, { flags: ["--live", "search"] });
    expect(handled).toEqual([]);
    expect(new Set(run.traces.map(({ mode }) => mode))).toEqual(new Set(["sandbox"]));
    expect(noticeCodes(run.tools[0])).toEqual(["nothing-live"]);
  });

  test("--live-generated runs the handler once for each sample that gets to it", async () => {
    const { run, handled } = await auditOf(plain, { flags: ["--live-generated", "search"] });
    expect(handled).toEqual(run.traces.flatMap(({ received }) => received ?? []));
    expect(handled[0]).toBe('{"limit":20}');
  });

  test.each([[["audit", "--plan", "--live-generated", "*"]], [["lint"]], [["audit"]]])(
    "%j sends no tools/call to a server that isn't held",
    async (args) => {
      const WIRE = join(scratch(), "wire");
      const { stdout } = await argproof([...args, "--", ...node("raw.js")], { env: { WIRE, ...NO_SANDBOX } });
      expect(stdout).toContain("tool0");
      expect(readFileSync(WIRE, "utf8")).not.toContain("tools/call");
    },
  );

  test("a sample goes on the wire as it was written", async () => {
    const WIRE = join(scratch(), "wire");
    const exact = [
      '{"tool":"tool0","arguments":{"n":10.0,"m":9007199254740993}}',
      '{"tool":"tool0"}',
      '{"tool":"tool0","argumentsText":"{\\"n\\":"}',
    ];
    const { run } = await auditOf(node("raw.js"), { samples: exact, flags: ["--live", "*"], env: { WIRE } });
    const calls = readFileSync(WIRE, "utf8")
      .split("\n")
      .filter((line) => line.includes("tools/call"));
    expect(calls).toEqual([
      expect.stringContaining('"arguments":{"n":10.0,"m":9007199254740993}'),
      expect.not.stringContaining("arguments"),
    ]);
    expect(run.traces[2].outcome).toBe("skipped");
  });
});

test("secrets and sensitive fields are masked wherever they turn up", async () => {
  const samples = [
    '{"id":"a","tool":"login","arguments":{"user":"kim","password":" hunter2-hunter2 "}}',
    '{"id":"b","tool":"login","arguments":{"user":"echo","password":"x"}}',
  ];
  const env = { SERVICE_API_KEY: 'sk-"quoted"-0123456789' };
  const { stdout, trace, run } = await auditOf(node("secrets.js", "--access-token", "tok-abcdef"), {
    samples,
    env,
  });
  expect(stdout).not.toMatch(/hunter2|0123456789|tok-abcdef/);
  expect(trace("a").received).toBe('{"user":"kim","password":"***","token":"***"}');
  expect(trace("b").detail).toContain("bad *** ***");
  expect(run.findings).toContainEqual(expect.objectContaining({ rule: "valid-changed", path: "/password" }));
});

test("a secret in an enum is in no generated sample or id", async () => {
  const { stdout, trace } = await auditOf(node("secrets.js", "--access-token", "tok-abc123"), {
    env: { SERVICE_API_KEY: "sk-0123456789" },
  });
  expect(stdout).not.toMatch(/abc123|0123456789/);
  expect(trace("login/account:enum=***").outcome).toBe("handled");
});

test.each([
  [[], 0],
  [["--fail-on", "warning"], 1],
  [["--fail-on", "never"], 0],
])("a warning under %j exits %i", async (flags, code) => {
  expect((await auditOf(plain, { flags })).code).toBe(code);
});

test.each([
  [["audit"], /No server was named/],
  [["audit", "--", "no-such-command-here"], /there is no command "no-such-command-here"/],
  [["audit", "--", "node server.js"], /^argproof: The server could not be started: .* Leave out the quotes/],
  [["audit", "--", plain[1]], /Did you mean: -- node /],
  [["audit", "--tool", "serch", "--", ...plain], /--tool serch matches no tool\. Did you mean "search"\?/],
  [["audit", "--live", "nothing", "--", ...plain], /--live nothing matches no tool/],
  [["audit", "--samples", "broken.jsonl", "--", ...plain], /broken\.jsonl:2/],
  [["audit", "--samples", "stray.jsonl", "--", ...plain], /no such tool\. Did you mean "search"\?/],
  [["audit", "--timeout", "soon", "--", ...plain], /Give seconds/],
  [["audit", "--config", "a.json", "--", ...plain], /Name one source/],
  [["compare", "--", ...plain], /--through/],
  [["replay", "search/limit:nul", "--", ...plain], /Did you mean "search\/limit:null"\?/],
  [["explain", "key-droped"], /Did you mean "key-dropped"\?/],
  [["adit"], /Did you mean audit\?/],
])("%j is refused with exit 2", async (args, message) => {
  const cwd = scratch({ "broken.jsonl": '{"tool":"search"}\n{"tool":', "stray.jsonl": '{"tool":"serch"}' });
  expect(await argproof(args, { cwd })).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("a replay line waits as long as its audit did", async () => {
  const { run } = await auditOf(plain, { flags: ["--timeout", "45s"] });
  const { replay } = run.findings.find(({ rule }) => rule === "key-dropped");
  expect(replay).toMatch(/^argproof replay \S+ .*--timeout 45 -- /);
});

test.each(["plain", "it's $(touch pwned) `touch pwned`; \u001b[31m\n한글", "--live-generated=*"])(
  "the replay line for a tool named %j is safe to paste",
  async (TOOL_NAME) => {
    const cwd = scratch();
    symlinkSync(cliPath, join(cwd, "argproof"));
    const { run } = await auditOf(node("raw.js"), { flags: ["--live-generated", "*"], env: { TOOL_NAME } });
    const { replay, samples } = run.findings.find(({ rule }) => rule === "invalid-succeeded");
    const script = replay.replace("argproof replay ", "argproof replay --format json --plan ");
    const env = { TOOL_NAME, PATH: `${cwd}:${dirname(process.execPath)}` };
    const replayed = JSON.parse(
      execFileSync("/bin/bash", ["--norc", "-c", script], { cwd, env, encoding: "utf8" }),
    );
    expect(replayed.traces.map(({ sample }) => sample)).toEqual([samples[0]]);
    expect(existsSync(join(cwd, "pwned"))).toBe(false);
  },
);

test("replay shows one sample's steps", async () => {
  const { stdout, code } = await argproof(["replay", "search/limit:misspelled", "--", ...plain]);
  expect(stdout).toMatch(/received\s+\{"limit":20\}/);
  expect(stdout).toContain("key-dropped");
  expect(code).toBe(0);
});

test("every rule is explained in both languages, and has its section in the docs", async () => {
  const rules = (await argproof(["explain"])).stdout
    .trim()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  const docs = readFileSync(join(root, "docs/rules.md"), "utf8");
  const { explain } = await import("../../src/report/explain.js");
  expect(rules.toSorted()).toEqual(Array.from(docs.matchAll(/^### `?([a-z-]+)`?$/gm), ([, id]) => id).sort());
  for (const rule of rules) {
    expect(docs).toMatch(new RegExp(`^### \`?${rule}\`?$`, "m"));
    // That rule is about the text "undefined".
    if (rule !== "value-garbled") expect(explain(rule, "en")).not.toContain("undefined");
    expect(explain(rule, "ko")).toMatch(/[가-힣]/);
  }
});

test("the demo finds its server's mistakes", async () => {
  const { stdout, code } = await argproof(["demo"]);
  expect(stdout).toMatch(/^error meaning-changed/);
  expect(stdout).toContain('"dry_run":true');
  expect(code).toBe(0);
});

test("audit() returns a run", async () => {
  const { audit, verdictOf, InputError } = await import("../../dist/api.js");
  const run = await audit({ command: plain, samples: [{ id: "a", tool: "search", arguments: { limt: 5 } }] });
  expect(run.traces).toMatchObject([
    { sample: "a", sent: '{"limt":5}', received: '{"limit":20}', valid: true },
  ]);
  expect([verdictOf(run), verdictOf(run, "warning")]).toEqual(["passed", "failed"]);
  await expect(audit({ command: [] })).rejects.toThrow(InputError);
});

test("a contract that a named server passes over is mentioned", async () => {
  const cwd = scratch({ "argproof.yaml": "version: 1" });
  expect((await auditOf(plain, { cwd })).stderr).toContain("No contract is used");
  const { stderr } = await argproof(["audit", "--update-baseline", "--", ...plain], { cwd });
  expect(stderr).toContain("add --contract argproof.yaml");
});
