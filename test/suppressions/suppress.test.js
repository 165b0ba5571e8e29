import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { prepareSuppressions } from "../../src/suppressions/set-aside.ts";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";

const FILE = "argproof.suppressions.json";
const textIn = (cwd) => readFileSync(join(cwd, FILE), "utf8");
const entriesIn = (cwd) => JSON.parse(textIn(cwd)).findings;
const fileOf = (...findings) => JSON.stringify({ formatVersion: 1, findings }, null, 2);

const tool = (name, limit) => ({
  name,
  description: "Lists things.",
  inputSchema: {
    type: "object",
    properties: { limit: { type: "integer", description: "How many.", ...limit } },
  },
});
const BROKEN = { minimum: 1, default: 0 };

test("known findings pass, a fixed one still passes, and a new one fails", async () => {
  const cwd = scratch();
  const lint = (tools, ...flags) => {
    writeFileSync(join(cwd, "tools.json"), JSON.stringify(tools));
    return argproof(["lint", "--tools", "tools.json", ...flags], { cwd });
  };
  const first = await lint([tool("b", BROKEN), tool("a", BROKEN)], "--suppress-all", "--out", "a.sarif");
  expect(first.code).toBe(0);
  expect(first.stdout).toContain("Passed  2 suppressed");
  expect(JSON.parse(readFileSync(join(cwd, "a.sarif"), "utf8")).runs[0].results).toEqual([]);
  expect(textIn(cwd)).toBe(`{
  "formatVersion": 1,
  "findings": [
    { "tool": "a", "path": "/limit", "rule": "default-invalid", "severity": "error" },
    { "tool": "b", "path": "/limit", "rule": "default-invalid", "severity": "error" }
  ]
}
`);

  const fixed = await lint([tool("b", BROKEN), tool("a")]);
  expect(fixed.code).toBe(0);
  expect(fixed.stdout).toContain(`1 finding in ${FILE} no longer shows`);

  const worse = await lint([tool("b", BROKEN), tool("a"), tool("c", BROKEN)], "--prune-suppressions");
  expect(worse.code).toBe(1);
  expect(worse.stdout).toContain("Failed  1 error, 1 suppressed");
  expect(entriesIn(cwd).map((entry) => entry.tool)).toEqual(["b"]);
});

test("--ignore and --skip-tool take globs, and a typo in either is refused", async () => {
  const cwd = scratch({ "tools.json": JSON.stringify([tool("list_a", BROKEN), tool("other", BROKEN)]) });
  const lint = ["lint", "--tools", "tools.json"];
  const { code, run } = await argproofJson(
    [...lint, "--ignore", "default-*:list_*/limit", "--skip-tool", "o*"],
    { cwd },
  );
  expect(code).toBe(0);
  expect(run.findings).toMatchObject([{ tool: "list_a", suppressed: "ignore" }]);
  expect(run.notices).toMatchObject([{ reason: "--skip-tool left out other." }]);
  const rule = await argproof([...lint, "--ignore", "key-droped"], { cwd });
  expect(rule).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "key-dropped"?') });
  const skip = await argproof([...lint, "--skip-tool", "othre"], { cwd });
  expect(skip).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "other"?') });
});

test("the servers of a fleet share one file, each with entries of its own", async () => {
  const [command, ...args] = server("record/server.js");
  const cwd = scratch({
    "mcp.json": JSON.stringify({ mcpServers: { a: { command, args }, b: { command, args } } }),
  });
  const flags = ["--config", "mcp.json", "--fail-on", "note", "--suppress-all", "--skip-tool", "elsewhere"];
  expect((await argproof(["lint", ...flags], { cwd })).code).toBe(0);
  expect([...new Set(entriesIn(cwd).map((entry) => entry.server))]).toEqual(["a", "b"]);
});

const DROPPED = { tool: "a", path: "/force", rule: "key-dropped", severity: "warning" };
const runOf = (findings, tool, more) => ({
  kind: "audit",
  source: { label: "node server.js" },
  layers: [{ id: "server", kind: "server" }],
  traces: [],
  tools: [{ name: "a", mode: "sandbox", ...tool }],
  findings,
  ...more,
});

test("a finding that has grown worse is new, and one that has grown milder is not", () => {
  const setAside = prepareSuppressions({ cwd: scratch({ [FILE]: fileOf(DROPPED) }) });
  const marks = ["error", "warning", "note"].map(
    (severity) => setAside(runOf([{ ...DROPPED, severity }])).findings[0].suppressed,
  );
  expect(marks).toEqual([undefined, "file", "file"]);
});

test("a failed acceptance row stays failed, and a contract's own findings are not written", () => {
  const cwd = scratch();
  const acceptance = [{ boundary: 3, status: "failed" }];
  const findings = [DROPPED, { ...DROPPED, rule: "baseline-changed" }];
  expect(
    prepareSuppressions({ cwd, suppressAll: true })(runOf(findings, {}, { acceptance })).acceptance,
  ).toEqual(acceptance);
  expect(entriesIn(cwd)).toEqual([DROPPED]);
});

const REMOTE = { source: { label: "https://mcp.example.com" } };
const generatedIn = (mode) => ({ traces: [{ tool: "a", via: "direct", origin: "generated", mode }] });

test.each([
  ["a full run", {}, runOf([]), 0],
  ["a run in which the tool is gone", {}, runOf([], { name: "b" }), 0],
  ["a run of other tools", { tool: ["b"] }, runOf([], { name: "b" }), 1],
  ["a run that skips the tool", { skipTool: ["a"] }, runOf([], { name: "b" }), 1],
  ["a run of given samples", { samples: "samples.json" }, runOf([]), 1],
  ["a dry run", {}, runOf([], { mode: "dry-run" }), 1],
  ["a live run, which sees no action", {}, runOf([], { mode: "live" }), 1],
  ["a live run of a remote server", {}, runOf([], { mode: "live" }, REMOTE), 0],
  ["live cases beside a dry run", {}, runOf([], { mode: "live" }, generatedIn("dry-run")), 1],
  ["live cases beside the sandbox", {}, runOf([], { mode: "live" }, generatedIn("sandbox")), 0],
  ["live cases alone", {}, runOf([], { mode: "live" }, { ...REMOTE, ...generatedIn("skipped") }), 1],
  ["an inconclusive run", {}, runOf([], { inconclusive: true }), 1],
  ["a lint", {}, runOf([], {}, { kind: "lint" }), 1],
])("pruning after %s", (_, options, run, left) => {
  const cwd = scratch({ [FILE]: fileOf(DROPPED) });
  prepareSuppressions({ cwd, pruneSuppressions: true, ...options })(run);
  expect(entriesIn(cwd)).toHaveLength(left);
});

test("what a live run found is pruned only by another", () => {
  const cwd = scratch();
  prepareSuppressions({ cwd, suppressAll: true })(runOf([DROPPED], { mode: "live" }));
  prepareSuppressions({ cwd, pruneSuppressions: true })(runOf([]));
  expect(entriesIn(cwd)).toEqual([{ ...DROPPED, mode: "live" }]);
  prepareSuppressions({ cwd, pruneSuppressions: true })(runOf([], { mode: "live" }));
  expect(entriesIn(cwd)).toEqual([]);
});

test.each([
  ["default-dynamic", runOf([], {}, { kind: "lint" })],
  ["default-invalid", runOf([], { inconclusive: true, notices: [{ code: "schema-too-slow" }] })],
])("%s is not pruned by a run that could not look for it", (rule, run) => {
  const cwd = scratch({ [FILE]: fileOf({ ...DROPPED, rule }) });
  prepareSuppressions({ cwd, pruneSuppressions: true })(run);
  expect(entriesIn(cwd)).toHaveLength(1);
});

test.each(["review-due", "baseline-changed"])("--ignore knows %s", (rule) => {
  const setAside = prepareSuppressions({ cwd: scratch(), ignore: [rule] });
  expect(setAside(runOf([{ ...DROPPED, rule }])).findings[0].suppressed).toBe("ignore");
});

test("an update keeps a reason, in a file with a byte order mark and CRLF", () => {
  const entry = { ...DROPPED, reason: "다음 버전에서 수정" };
  const cwd = scratch({ [FILE]: `\ufeff${fileOf(entry).replaceAll("\n", "\r\n")}` });
  prepareSuppressions({ cwd, suppressAll: true })(runOf([DROPPED]));
  expect(entriesIn(cwd)).toEqual([entry]);
});

test("--suppress-all keeps the entries of another server's tools", () => {
  const cwd = scratch({ [FILE]: fileOf(DROPPED) });
  prepareSuppressions({ cwd, suppressAll: true })(runOf([], { name: "b" }));
  expect(entriesIn(cwd)).toEqual([DROPPED]);
});

test("a Korean name matches when an editor has decomposed it", () => {
  const finding = { ...DROPPED, tool: "목록" };
  const setAside = prepareSuppressions({ cwd: scratch({ [FILE]: fileOf(finding).normalize("NFD") }) });
  expect(setAside(runOf([finding])).findings[0].suppressed).toBe("file");
});

test("any findings, in either order, give one file, which suppresses them all", () => {
  const name = fc.oneof(
    fc.constantFrom("a", "// b", "<<<<<<< c"),
    fc.string({ unit: "grapheme", maxLength: 4 }),
  );
  const finding = fc.record({
    tool: name,
    path: name.map((key) => `/${key}`),
    rule: fc.constantFrom("key-dropped", "value-garbled"),
    severity: fc.constantFrom("error", "warning", "note"),
  });
  const property = fc.property(fc.array(finding), (findings) => {
    const [cwd, other] = [findings, findings.toReversed()].map((each) => {
      const folder = scratch();
      prepareSuppressions({ cwd: folder, suppressAll: true })(runOf(each));
      return folder;
    });
    expect(textIn(cwd)).toBe(textIn(other));
    const later = prepareSuppressions({ cwd, pruneSuppressions: true })(runOf(findings));
    expect(later.findings.filter(({ suppressed }) => !suppressed)).toEqual([]);
  });
  fc.assert(property, { seed: 16, numRuns: 30 });
});

describe("a bad file is refused with its line, and left as it is", () => {
  const good = fileOf(DROPPED);
  test.each([
    [good.replace("    {", "<<<<<<< HEAD\n    {"), ":4:1: a merge conflict"],
    [good.slice(0, -8), ":9:4: not valid JSON"],
    [
      good.replace("key-dropped", "key-droped"),
      ':7:15: there is no rule "key-droped". Did you mean "key-dropped"?',
    ],
    [good.replace('"path"', '"paths"'), ':6:7: "paths" is not known. Did you mean "path"?'],
    [good.replace('"path"', '"tool"'), ':6:7: "tool" is given twice'],
    [good.replace('"a"', "1"), ':5:15: "tool" must be text'],
    [good.replace(": 1", ": 2"), ":2:3: this is format version 2"],
    [good.replace("    {", "    // later\n    {"), ":4:5: an update would lose this comment"],
    ["[]", ":1:1: this must be an object"],
    ["{}", ':1:1: "formatVersion" is missing'],
  ])("%#", (text, message) => {
    const cwd = scratch({ [FILE]: text });
    expect(() => prepareSuppressions({ cwd, suppressAll: true })).toThrow(FILE + message);
    expect(textIn(cwd)).toBe(text);
  });
});
