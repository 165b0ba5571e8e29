import { beforeEach, expect, test } from "vitest";
import { argproofJson } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { needPython, pythonServer } from "./support.js";

needPython();
beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

async function findingsOf(setup) {
  const { run } = await argproofJson(["audit", "--", ...pythonServer("five_faults.py", setup)]);
  return run.findings.filter(({ severity }) => severity !== "note");
}

test.for(["framework", "low-level"])("five faults behind the entry of a %s handler", async (setup) => {
  const findings = await findingsOf(setup);
  expect(findings.map(({ rule, path }) => `${rule} ${path}`).sort()).toEqual([
    "default-differs /limit",
    "field-ignored /namespace",
    "value-clamped /limit",
    "value-swallowed /limit",
    "value-unescaped /name",
  ]);
  const { location } = findings.find(({ rule }) => rule === "field-ignored");
  expect(location.text).toMatch(/namespace: Namespace|"namespace": NAMESPACE/);
  expect(await findingsOf(`${setup}-fixed`)).toEqual([]);
});
