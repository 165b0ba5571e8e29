import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { render } from "../../src/report/render.ts";
import { dryRunOf } from "../audit/support.js";
import { argproofJson, root, scratch, server } from "../support/cli.js";
import { verdictsOf } from "./support.js";

const declared = server("verdicts/declared.js");
let run;
beforeAll(async () => {
  ({ run } = await dryRunOf(declared));
});
const apartFromKeys = (tool) =>
  verdictsOf(run, tool).filter((verdict) => !/key-dropped|:rounded/.test(verdict));

test.each([
  ["transforms", ["tags", "count", "on", "cents"].map((key) => `warning valid-changed /${key}`)],
  ["json-text", ["warning valid-changed /filter"]],
  ["some-parsed", ["error meaning-changed:parsed /code"]],
  ["trim", ["note valid-changed:trimmed /name"]],
  ["renamed", ["note valid-changed:renamed /request/Body"]],
  [
    "renamed-twice",
    ["from", "Options", "Options/dryRun"].map((key) => `note valid-changed:renamed /mail/${key}`),
  ],
  ["coin", []],
  ["rare-choice", []],
  ["since", []],
  ["near-today", ["error default-differs /since"]],
  ["wrong-month", ["error default-differs /since"]],
])("%s", (tool, expected) => {
  expect(apartFromKeys(tool).toSorted()).toEqual(expected.toSorted());
});

test.each([
  ["lets-invalid-in", "error meaning-changed /on"],
  ["renamed-unchecked", "error invalid-accepted /page/pageSize"],
])("%s still lets an invalid value in", (tool, verdict) => {
  expect(verdictsOf(run, tool)).toContain(verdict);
});

test.each(["default-transformed", "default-in-union", "default-in-branch"])(
  "%s fills what it advertises",
  (tool) => {
    const filled = run.traces.filter(
      (trace) => trace.tool === tool && trace.changes.some(({ kind }) => kind === "filled"),
    );
    expect(filled.length).toBeGreaterThan(0);
    expect(verdictsOf(run, tool).filter((verdict) => verdict.includes("default-"))).toEqual([]);
  },
);

test("the calls that show a default to vary are not among the traces", () => {
  expect(run.tools.find(({ name }) => name === "rare-choice").dynamicDefaults).toEqual([
    "/properties/region/default",
  ]);
  expect(run.traces.filter(({ sample }) => sample === "rare-choice:base")).toHaveLength(1);
});

test("dropped keys are one warning on zod 3 and zod 4, led by the switch that keeps a call harmless", () => {
  const tools = ["zod3-open", "zod4-open"];
  const findings = run.findings.filter(({ rule, tool }) => rule === "key-dropped" && tools.includes(tool));
  const text = (format) =>
    [...render({ ...run, findings }, format, { language: "en", failOn: "error" })].join("");
  expect(text("terminal").match(/^\w+ key-dropped.*\n.*/gm)).toEqual([
    "warning key-dropped  2 tools ignore keys they don't know\n  zod3-open  dryRun (spelled dry_run) was silently dropped.",
  ]);
  expect(JSON.parse(text("sarif")).runs[0].results).toHaveLength(2);
  expect(text("junit").match(/name="key-dropped[^"]*/g)).toEqual([
    'name="key-dropped /dryRun',
    'name="key-dropped /pageSize',
  ]);
});

test("a default that is relative to today leaves the baseline as it is, on any day", async () => {
  const cwd = scratch({ "argproof.yaml": JSON.stringify({ version: 1, server: { command: declared } }) });
  const baselineOn = async (DAYS) => {
    await argproofJson(["audit", "--dry-run", "--tool", "since", "--update-baseline"], {
      cwd,
      env: { DAYS },
    });
    return readFileSync(join(cwd, "argproof.baseline.json"), "utf8");
  };
  const first = await baselineOn("0");
  const later = await argproofJson(["audit", "--dry-run", "--tool", "since"], { cwd, env: { DAYS: "400" } });
  expect(later.run.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(await baselineOn("1")).toBe(first);
});

test("a host's rename is one finding", async () => {
  const inputSchema = {
    type: "object",
    properties: { table_name: { type: "string" } },
    required: ["table_name"],
  };
  const cwd = scratch({ "tools.json": JSON.stringify({ name: "describe", inputSchema }) });
  const host = join(root, "test/servers/verdicts/camel-host.js");
  const compared = await argproofJson(["compare", "--tools", "tools.json", "--through", host], { cwd });
  const onTraces = compared.run.findings.filter(({ samples }) => samples.length > 0);
  expect(onTraces.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
    "warning: table_name was renamed to tableName.",
  ]);
});

test("true taken as 1 is a warning, and fails no run", async () => {
  const { run, code } = await dryRunOf(server("node/verdicts.js", "counts-booleans"));
  expect([code, run.findings[0]]).toMatchObject([0, { rule: "meaning-changed", severity: "warning" }]);
});
