// What an audit sees of `enforce`, `defineInput` and `guard`.
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproofJson, cliPath, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

const audit = async (how, ...flags) =>
  (await argproofJson(["audit", ...flags, "--", ...server("library/adopted.js", how)])).run;
const rules = ({ findings }) => [...new Set(findings.map(({ rule }) => rule))];
const quoted = ({ traces }) => traces.find(({ made }) => made?.includes('"force":"false"'));
const misspelled = ({ traces }) =>
  traces.find(({ made, path }) => made && path && !/^\/(id|force)$/.test(path));

test("one line of enforce ends a lax server's findings, and is a stage of its own in a dry run", async () => {
  expect(rules(await audit("as it was", "--dry-run"))).toEqual(
    expect.arrayContaining(["key-dropped", "meaning-changed"]),
  );
  const run = await audit("enforce", "--dry-run");
  expect(rules(run)).toEqual([]);
  expect(run.tools).toMatchObject([{ mode: "dry-run", policy: { onQuoted: "convert" } }]);
  expect(quoted(run)).toMatchObject({
    outcome: "handled",
    steps: [{ stage: "corrected" }, { stage: "enforced", verdict: "passed" }],
    changes: [{ path: "/force", after: "false", cause: "onQuoted" }],
  });
  expect(misspelled(run)).toMatchObject({
    outcome: "rejected",
    steps: [{ stage: "enforced", verdict: "failed" }],
  });
});

test("defineInput in registerTool is seen as the validator, with its policy", async () => {
  const run = await audit("input", "--dry-run");
  expect(rules(run)).toEqual([]);
  expect(run.tools[0].stack).toMatchObject({ framework: "sdk1", validator: "argproof" });
  expect(run.tools[0].policy.onQuoted).toBe("convert");
});

test.for(["low-level check", "low-level enforce"])(
  "in the sandbox, a %s gives verdicts and its policy",
  async (how, context) => {
    need(context, onPath("bwrap"), "needs bubblewrap");
    const run = await audit(how);
    expect(rules(run)).toEqual([]);
    expect(run.tools).toMatchObject([{ mode: "sandbox", policy: { onQuoted: "convert" } }]);
    expect(quoted(run)).toMatchObject({
      evidence: "validator",
      changes: [{ path: "/force", after: "false" }],
    });
    expect(misspelled(run).outcome).toBe("rejected");
  },
);

test("a guarded server still gets a dry run", async () => {
  const guarded = [process.execPath, cliPath, "guard", "--", ...server("library/adopted.js", "as it was")];
  const { run } = await argproofJson(["audit", "--dry-run", "--", ...guarded]);
  expect(run.tools).toMatchObject([{ mode: "dry-run" }]);
  expect(quoted(run).outcome).toBe("rejected");
  expect(rules(run)).not.toContain("key-dropped");
});

test("report --evidence joins the guard's log to a run that saw only replies", async () => {
  const folder = scratch();
  const [log, saved] = ["log.jsonl", "run.json"].map((name) => join(folder, name));
  const untapped = ["env", "-u", "NODE_OPTIONS", ...server("library/adopted.js", "as it was")];
  const guarded = [process.execPath, cliPath, "guard", "--evidence", log, "--", ...untapped];
  await argproofJson(["audit", "--live-generated", "stop", "--out", saved, "--", ...guarded]);
  const { run } = await argproofJson(["report", saved, "--evidence", log]);
  expect(quoted(run)).toMatchObject({
    attested: true,
    outcome: "rejected",
    issues: [{ path: "/force", keyword: "type" }],
  });
});
