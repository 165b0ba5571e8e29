import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { argproof, cliPath, scratch } from "../support/cli.js";
import { auditOf, NO_SANDBOX, node, noticeCodes } from "./support.js";

describe("a failure is pinned on its sample, and the audit goes on", () => {
  test.each([
    ["exits", "server-crashed", "crashed", /exited with code 7/],
    ["throws-later", "server-crashed", "crashed", /late failure/],
    ["waits", "no-answer", "timeout", undefined],
    ["spins", "no-answer", "timeout", undefined],
  ])("%s", async (how, rule, outcome, detail) => {
    const { run, trace, code } = await auditOf(node("failing.js", how), { flags: ["--timeout", "2"] });
    const failed = run.traces.filter((each) => !["handled", "rejected"].includes(each.outcome));
    expect(failed.map((each) => [each.made, each.outcome])).toEqual([['{"n":9}', outcome]]);
    if (detail) expect(failed[0].detail).toMatch(detail);
    expect(run.findings[0]).toMatchObject({ rule, tool: "broken", samples: ["broken/n:at-maximum"] });
    expect(trace("fine:base").outcome).toBe("handled");
    expect(code).toBe(1);
  });
});

describe("with thousands of calls in flight", () => {
  const samples = (count, bad = []) =>
    Array.from({ length: count }, (_, index) =>
      JSON.stringify({ id: `s${index}`, tool: "broken", arguments: { n: bad.includes(index) ? 9 : 1 } }),
    );
  const notHandled = ({ traces }) =>
    traces.filter(({ outcome }) => outcome !== "handled").map(({ sample, outcome }) => [sample, outcome]);

  test.each(["exits", "throws-much-later"])("each sample that %s is found", async (how) => {
    const { run } = await auditOf(node("failing.js", how), { samples: samples(6000, [3, 4, 2600]) });
    expect(notHandled(run)).toEqual(["s3", "s4", "s2600"].map((id) => [id, "crashed"]));
    expect(noticeCodes(run.tools[0])).toEqual([]);
  });

  test.each([
    ["wears-out", 700],
    ["dies-anyway", 6000],
  ])("a server that %s is inconclusive, and no sample is blamed", async (how, count) => {
    const { run, code } = await auditOf(node("failing.js", how), { samples: samples(count) });
    expect(run.traces.filter(({ outcome }) => outcome === "crashed")).toEqual([]);
    expect([code, noticeCodes(run.tools[0])]).toEqual([3, expect.arrayContaining(["unexplained-crash"])]);
  });
});

test("a server's last words keep no sensitive value of an earlier call", async () => {
  const samples = ["hunter2-first", "hunter2-second"].map((password) =>
    JSON.stringify({ tool: "login", arguments: { password } }),
  );
  for (const flags of [[], ["--live", "login"]]) {
    const { stdout } = await auditOf(node("logs-and-dies.js"), { samples, flags });
    expect(stdout).toContain("exited with code 7");
    expect(stdout).not.toContain("hunter");
  }
});

describe("a misbehaving server", () => {
  const samples = [
    '{"id":"a","tool":"tool0","arguments":{"n":1}}',
    '{"id":"b","tool":"tool0","arguments":{"n":2}}',
  ];

  test.each([
    ["noisy", "handled"],
    ["floods-stdout", "handled"],
    ["floods-stderr", "handled"],
    ["answers-twice", "handled"],
    ["never-answers-calls", "timeout"],
    ["wrong-id", "timeout"],
    ["endless-line", "crashed"],
    ["exits-mid-reply", "crashed"],
    ["asks-client", "error"],
    ["input-required", "error"],
  ])("%s ends in %s", async (how, outcome) => {
    const timeout = outcome === "timeout" ? "1" : "30";
    const { run, stderr } = await auditOf(node("raw.js", how), {
      samples,
      flags: ["--live", "*", "--timeout", timeout],
    });
    expect(run.traces.map((trace) => trace.outcome)).toEqual([outcome, outcome]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test("that answers no call is given up on, and the report says so", async () => {
    const { run } = await auditOf(node("raw.js", "never-answers-calls"), {
      flags: ["--live-generated", "*", "--timeout", "0.3"],
    });
    expect(run.traces.filter(({ outcome }) => outcome === "timeout")).toHaveLength(3);
    expect(noticeCodes(run.tools[0])).toContain("unsent:too-many-failures");
  });

  test("that logs to stdout is told so", async () => {
    const { run } = await auditOf(node("raw.js", "noisy"), { samples, flags: ["--live", "*"] });
    expect(noticeCodes(run)).toEqual(["stdout-noise:line", "stdout-noise:glued"]);
  });

  test("is followed through its pages", async () => {
    const { run } = await auditOf(node("raw.js", "paged"), { env: NO_SANDBOX });
    expect(run.tools.map(({ name }) => name)).toEqual(["tool0", "tool1", "tool2"]);
    expect(run.layers[0].protocol).toBe("2025-06-18");
  });

  test("that changes its tools is inconclusive", async () => {
    const { stdout, code } = await argproof(["lint", "--", ...node("raw.js", "changes-tools")]);
    expect([code, stdout]).toEqual([3, expect.stringContaining("changed or vanished")]);
  });

  test("with a schema of 10,000 levels has its other tools checked", async () => {
    const { run } = await auditOf(node("raw.js", "deep-schema"), { flags: ["--live-generated", "*"] });
    expect(run.findings).toContainEqual(expect.objectContaining({ rule: "schema-invalid", tool: "deep" }));
    expect(run.traces[0]).toMatchObject({ tool: "tool0", outcome: "handled" });
  });

  test("with a pattern that backtracks for ever ends in a result", async () => {
    const SCHEMA = JSON.stringify({
      type: "object",
      properties: { s: { type: "string", pattern: "^(a+)+$" } },
    });
    const sample = JSON.stringify({ tool: "tool0", arguments: { s: `${"a".repeat(60)}!` } });
    const { run, code } = await auditOf(node("raw.js"), {
      samples: [sample],
      flags: ["--live", "*"],
      env: { SCHEMA },
    });
    expect([code, noticeCodes(run.tools[0])]).toEqual([3, ["schema-too-slow"]]);
  });

  test.each([
    ["pages-for-ever", /limit of 1000 pages/],
    ["repeats-cursor", /never ends/],
    ["never-answers", /did not answer initialize in time/],
    ["dies", /exited with code 3\nfirst line\nError: \\u001b\[31mno config at all \*\*\*/],
  ])("%s gets one message and exit 2", async (how, message) => {
    const result = await argproof(["audit", "--timeout", "1", "--", ...node("raw.js", how)], {
      env: { SERVICE_API_KEY: "sk-very-secret" },
    });
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});

describe("nothing outlives a run", () => {
  const isRunning = (pid) => {
    try {
      return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };

  test.runIf(process.platform === "linux").each([undefined, "SIGINT", "SIGTERM"])(
    "ended by %s",
    async (signal) => {
      const [MARKER, TMPDIR] = [join(scratch(), "pids"), scratch()];
      const env = { MARKER, TMPDIR, ...NO_SANDBOX, ...(signal && { STALL: "1" }) };
      const child = spawn(process.execPath, [cliPath, "audit", "--", ...node("raw.js", "leaves-children")], {
        env,
        stdio: "ignore",
      });
      const closed = once(child, "close");
      await vi.waitUntil(() => existsSync(MARKER) && readFileSync(MARKER, "utf8") !== "", {
        timeout: 30_000,
      });
      if (signal) child.kill(signal);

      expect(await closed).toEqual(signal ? [null, signal] : [3, null]);
      const pids = readFileSync(MARKER, "utf8").trim().split("\n");
      expect(pids).toHaveLength(3);
      await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]));
      expect(readdirSync(TMPDIR)).toEqual([]);
    },
  );
});
