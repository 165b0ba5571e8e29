import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { argproof, argproofJson, cliPath, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

const audits = new Map();
function auditOf(file) {
  if (!audits.has(file)) audits.set(file, argproofJson(["audit", "--", ...server(`uses/${file}`)]));
  return audits.get(file);
}
const faultsIn = ({ findings }) => findings.filter(({ severity }) => severity !== "note");
const fieldsOf = (run, name) => run.tools.find((tool) => tool.name === name).fields;

test.for([
  ["field-ignored", "uses/faulty.js", { tool: "ignored_filter", arguments: { owner: "a" } }],
  ["field-undeclared", "uses/faulty.js", { tool: "undeclared", arguments: { limit: 5 } }],
  ["description-missing", "sandbox/ledger.js", { tool: "open", arguments: { name: "a" } }],
])("the Replay line of %s works after an audit with given samples", async ([rule, file, sample]) => {
  const cwd = scratch({ "samples.json": JSON.stringify([sample]) });
  const flags = ["--samples", "samples.json", "--sandbox-read", "."];
  const { run } = await argproofJson(["audit", ...flags, "--", ...server(file)], { cwd });
  const { replay } = run.findings.find((finding) => finding.rule === rule);
  const script = `argproof() { "${process.execPath}" "${cliPath}" "$@"; }; ${replay}`;
  expect(spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" }).stdout).toContain(rule);
});

describe("handlers with faults", () => {
  test.for([
    ["ignored_flag", "error field-ignored /dryRun"],
    ["ignored_filter", "warning field-ignored /owner"],
    ["undeclared", "warning field-undeclared /sort"],
    ["zero_to_default", "error value-swallowed /limit"],
    ["zero_to_other", "error value-swallowed /limit"],
    ["zero_left_out", "warning value-swallowed /radius"],
    ["false_as_true", "warning value-swallowed /notify"],
    ["update_note", "warning value-swallowed /note"],
    ["clamped", "warning value-clamped /limit"],
    ["first_only", "warning value-clamped /tags"],
    ["raw_path", "error value-unescaped /name"],
    ["raw_query", "warning value-unescaped /term"],
    ["raw_offset", "warning value-unescaped /since"],
    ["raw_shell", "error value-unescaped /name"],
    ["replacement", "error value-unescaped /body"],
    ["undefined_path", "error value-garbled /id"],
    ["object_as_text", "error value-garbled /filter"],
    ["misencoded", "error value-garbled /title"],
    ["other_default", "error default-differs /dryRun"],
    ["other_than_prose", "warning default-differs /limit"],
    ["hidden_default", "warning default-hidden /mode"],
    ["parsed_string", "error meaning-changed /name"],
    ["lost_offset", "warning valid-changed /at"],
    ["ascii_only", "warning valid-rejected /title"],
    ["open_here_document", "error value-unescaped /note"],
    ["raw_form", "error value-unescaped /note"],
    ["flag_by_presence", "warning value-swallowed /force"],
    ["defaults_to_nothing", "error value-garbled /id"],
    ["default_in_a_list", "warning default-hidden /owner"],
    ["default_in_a_path", "warning default-hidden /branch"],
    ["undefined_in_a_query", "error value-garbled /depth"],
    ["dollar_placeholder", "error value-unescaped /body"],
  ])("%s gets %s, and nothing else", async ([tool, expected]) => {
    const { run } = await auditOf("faulty.js");
    const own = faultsIn(run).filter((finding) => finding.tool === tool);
    expect(own.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`)).toEqual([expected]);
  });

  test("a finding says what was sent, what went out, and how to fix it in the server's language", async () => {
    const { run } = await auditOf("faulty.js");
    expect(run.findings.find(({ tool }) => tool === "zero_to_default")).toMatchObject({
      message: "limit was 0, and went out as 50 (query n).",
      fix: expect.stringContaining("value ?? fallback"),
    });
    expect(fieldsOf(run, "zero_to_default")).toEqual([
      { path: "/limit", use: "forwarded", place: "query n", whenMissing: "50" },
    ]);
  });

  test("every format draws the argument table, and the verdict line gives the depth", async () => {
    const { stdout } = await auditOf("faulty.js");
    const file = join(scratch({ "run.json": stdout }), "run.json");
    const report = async (...flags) => (await argproof(["report", file, ...flags])).stdout;
    const terminal = await report("--arguments");
    expect(terminal).toMatch(
      /Arguments of zero_to_default\n.*\n +limit +50 +50 +rejected +rejected +50 +100 +query n\n/,
    );
    expect(terminal).toMatch(/\n +name +required .* path, unescaped\n/);
    expect(terminal).toContain("32 of 33 fields followed to their use");
    expect(await report("--format", "markdown")).toContain("| `limit` | required |");
    expect(await report("--format", "html", "--lang", "ko")).toContain('aria-label="clamped의 인자"');
  });

  test("a replay judges its sample beside the others, and speaks of it alone", async () => {
    const { run } = await argproofJson(["replay", "clamped/limit:large", "--", ...server("uses/faulty.js")]);
    expect(run.traces.map(({ sample }) => sample)).toEqual(["clamped/limit:large"]);
    expect(run.findings.map(({ message }) => message)).toEqual([
      "limit was 5000, and went out as 60 (query n).",
    ]);
  });
});

describe("correct handlers that invite false alarms", () => {
  test("they get no error and no warning", async () => {
    const { run, code } = await auditOf("correct.js");
    expect(faultsIn(run)).toEqual([]);
    expect(code).toBe(0);
  });

  test("a field that matters only beside another is followed too", async () => {
    const { run } = await auditOf("correct.js");
    expect(fieldsOf(run, "needs_a_companion")[1]).toEqual({
      path: "/grace",
      use: "forwarded",
      place: "body grace",
    });
  });

  test.for([
    ["sends_a_header", { use: "forwarded", place: "header x-tenant" }],
    ["changes_the_unit", { use: "influences", place: "body ms" }],
    ["converts_to_utc", { use: "influences", place: "body at" }],
    ["counts_its_calls", { use: "forwarded", place: "reply", whenMissing: "1" }],
    ["filters_the_answer", { use: "not-seen", reason: "no-change" }],
  ])("the field of %s is %o", async ([tool, expected]) => {
    const { run } = await auditOf("correct.js");
    expect(fieldsOf(run, tool)).toMatchObject([expected]);
  });
});

test("the demo shows the faults inside a handler, and with no sandbox says that it couldn't look", async () => {
  expect((await argproof(["demo"])).stdout).toMatch(
    /\n +limit +20 +50 +rejected +rejected +50 +100 → 60 +query limit\n/,
  );
  const onlyNode = scratch();
  symlinkSync(process.execPath, join(onlyNode, "node"));
  const { stdout, code } = await argproof(["demo"], { env: { PATH: onlyNode } });
  expect(stdout).toContain("no handler's inside was checked");
  expect(stdout).not.toContain("field-ignored");
  expect(code).toBe(0);
});
