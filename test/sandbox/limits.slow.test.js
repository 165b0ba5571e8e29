import { beforeEach, expect, onTestFinished, test } from "vitest";
import { Program } from "../../src/mcp/process.ts";
import { withLimits } from "../../src/sandbox/limits.ts";
import { bubblewrapMeter } from "../../src/sandbox/usage.ts";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { needNode26, node26, withoutBubblewrap } from "./node26.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

test.for(["bubblewrap", "Node's permission model"])(
  "under %s, a handler that eats memory or disk is stopped, and not blamed for a crash",
  async (sandbox, context) => {
    const isNode = sandbox !== "bubblewrap";
    if (isNode) needNode26(context);
    const [node, file] = server("sandbox/greedy.js");
    const env = { ARGPROOF_SANDBOX_MB: "150", ...(isNode && withoutBubblewrap()) };
    const cwd = scratch({ "samples.json": '[{"tool":"modest"},{"tool":"memory"},{"tool":"files"}]' });
    const args = ["audit", "--samples", "samples.json", "--", isNode ? node26 : node, file];
    const { run } = await argproofJson(args, { env, cwd });
    expect(
      Object.fromEntries(
        run.traces.map((trace) => [trace.tool, trace.notice?.facts?.limit ?? trace.outcome]),
      ),
    ).toEqual({
      modest: "handled",
      memory: "memory",
      files: "files",
    });
    expect(run.findings.map(({ rule }) => rule)).not.toContain("server-crashed");
  },
);

test("a sandbox with too many processes is ended", async () => {
  const bubblewrap = ["bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"];
  const command = [
    ...bubblewrap,
    "--proc",
    "/proc",
    "sh",
    "-c",
    "for i in 1 2 3 4 5 6; do sleep 60 & done; wait",
  ];
  const limits = { memory: Infinity, files: Infinity, processes: 5 };
  const program = new Program(
    withLimits({ command, cwd: "/", env: process.env }, limits, (pid) => bubblewrapMeter(pid, [])),
  );
  onTestFinished(() => program.stop());
  expect(await program.ended).toBe("was ended by the sandbox's limit on processes");
});

test("a limit that is no number is wrong usage", async () => {
  const env = { ARGPROOF_SANDBOX_MB: "2G" };
  const { code, stderr } = await argproof(["audit", "--", ...server("sandbox/greedy.js")], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining('a whole number of megabytes, not "2G"')]);
});
