import { beforeAll, describe, expect, test } from "vitest";
import { auditOf, dryRunOf, node, noticeCodes } from "./support.js";

test.each(["sdk1", "sdk2", "fastmcp"])(
  "a correct strict server on %s gets no error and no warning",
  async (sdk) => {
    const { run, code } = await auditOf(node("strict.js", sdk));
    expect(run.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
    expect(run.tools.find(({ name }) => name === "dynamic").dynamicDefaults.toSorted()).toEqual(
      ["at", "day", "id", "second"].map((key) => `/properties/${key}/default`),
    );
    expect(code).toBe(0);
  },
);

describe("a server with one mistake a tool", () => {
  let audit;
  beforeAll(async () => {
    audit = await dryRunOf(node("mistakes.js"));
  });
  const findingsOf = (name) => audit.run.findings.filter(({ tool }) => tool === name);

  test.each([
    ["invalid-accepted", "invalid-accepted", "error", "/n", "n:above-maximum", '{"n":6}'],
    ["format-accepted", "invalid-accepted", "note", "/to"],
    ["invalid-replaced", "invalid-replaced", "error", "/n", "n:zero", '{"n":20}'],
    ["meaning-changed", "meaning-changed", "error", "/force", "force:quoted-false", '{"force":true}'],
    ["required-as-null", "meaning-changed", "error", "/label", "label:missing", '{"label":null}'],
    ["string-parsed", "meaning-changed", "error", "/code"],
    ["value-converted", "value-converted", "warning", "/n", "n:quoted-number", '{"n":10}'],
    ["valid-changed", "valid-changed", "warning", "/text"],
    ["valid-rejected", "valid-rejected", "warning", "/n", "n:at-maximum", undefined],
    ["key-dropped", "key-dropped", "warning", "/dryRun", "dryRun:misspelled", '{"dryRun":false}'],
    ["key-dropped-closed", "key-dropped", "warning", "/dryRun", "dryRun:misspelled", "{}"],
    ["key-renamed", "value-converted", "warning", "/dryRun", "dryRun:misspelled", '{"dryRun":true}'],
    ["default-differs", "default-differs", "error", "/n"],
    ["default-differs-in-a-branch", "default-differs", "error", "/by/n"],
    ["default-not-applied", "default-not-applied", "note", "/n"],
    ["default-hidden", "default-hidden", "warning", "/n"],
    ["default-required", "default-required", "warning", "/n"],
    ["default-invalid", "default-invalid", "error", "/n"],
  ])("%s trips %s", (tool, rule, severity, path, sample, received) => {
    const finding = findingsOf(tool).find((each) => each.rule === rule && each.path === path);
    expect(finding).toMatchObject({ severity, message: expect.any(String), fix: expect.any(String) });
    expect(finding.replay).toMatch(/^argproof (replay|lint) /);
    if (sample === undefined) return;
    expect(finding.samples).toContain(`${tool}/${sample}`);
    expect(audit.trace(`${tool}/${sample}`).received).toBe(received);
  });

  test.each([
    ["value-converted", ["value-converted"]],
    ["valid-changed", ["valid-changed"]],
    ["valid-rejected", ["valid-rejected"]],
    ["key-dropped", ["key-dropped"]],
    ["key-renamed", ["value-converted"]],
    ["default-hidden", ["default-hidden"]],
    ["default-not-applied", []],
    ["non-json", []],
  ])("%s trips nothing else", (tool, rules) => {
    const loud = findingsOf(tool).filter(({ severity }) => severity !== "note");
    expect([...new Set(loud.map(({ rule }) => rule))]).toEqual(rules);
  });

  test.each(["schema-invalid", "ref-unresolved"])("%s stops only its own tool", (tool) => {
    expect(findingsOf(tool)).toContainEqual(expect.objectContaining({ rule: tool, severity: "error" }));
    expect(audit.run.tools.find(({ name }) => name === tool).inconclusive).toBe(true);
  });

  test("a rejected base sample leaves the tool inconclusive, and asks for an example", () => {
    const tool = audit.run.tools.find(({ name }) => name === "base-rejected");
    expect([tool.inconclusive, noticeCodes(tool)]).toEqual([true, ["base-failed"]]);
    expect(tool.notices[0].reason).toContain("example");
  });

  test("no handler ran, and the exit code is 1", () => {
    expect([audit.handled, audit.code]).toEqual([[], 1]);
  });
});

test("what JSON can't hold is tagged, and a user's key can't pass for a tag", async () => {
  const samples = [
    '{"id":"a","tool":"non-json","arguments":{"at":"2030-01-15T00:00:00Z","$argproof":"Date"}}',
  ];
  const { trace } = await dryRunOf(node("mistakes.js"), { samples });
  expect(trace("a").received).toBe(
    '{"at":{"$argproof":"Date","value":"2030-01-15T00:00:00.000Z"},"$$argproof":"Date"}',
  );
  expect(trace("a").changes.map(({ path, kind }) => [path, kind])).toEqual([["/at", "converted"]]);
});

test("text that is split at its commas is not taken to have been parsed", async () => {
  const samples = ["a,b", '["a"]'].map((tags) => JSON.stringify({ tool: "text-split", arguments: { tags } }));
  const { run } = await dryRunOf(node("mistakes.js"), { samples });
  const onTraces = run.findings.filter((finding) => finding.samples.length > 0);
  expect(onTraces.map(({ rule, path, facts }) => [rule, path, facts.after])).toEqual([
    ["meaning-changed", "/tags", String.raw`["[\"a\"]"]`],
    ["value-converted", "/tags", '["a","b"]'],
  ]);
});

test("a transform after a published correction is judged by itself", async () => {
  const samples = [{ name: null }, { cents: "2" }].map((each) =>
    JSON.stringify({ tool: "pay", arguments: each }),
  );
  const { run, code } = await auditOf(node("transforms.js"), { samples });
  expect(run.traces.map(({ received }) => JSON.parse(received))).toEqual([
    { name: "main" },
    { name: "main", cents: 200 },
  ]);
  const onTraces = run.findings.filter((finding) => finding.samples.length > 0);
  expect(onTraces.map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    "valid-changed /name",
    "valid-changed /cents",
  ]);
  expect(code).toBe(0);
});

test("an integer past 2^53 that is rounded is a note", async () => {
  const samples = [
    '{"id":"a","tool":"dynamic","arguments":{"id":"x","at":9007199254740993,"second":1,"day":"2020-01-02","epoch":"2020-01-02"}}',
  ];
  const { run, trace } = await dryRunOf(node("strict.js", "sdk1"), { samples });
  expect(trace("a").changes).toEqual([
    { path: "/at", kind: "rounded", layer: "server", before: "9007199254740993", after: "9007199254740992" },
  ]);
  expect(run.findings).toContainEqual(expect.objectContaining({ rule: "valid-changed", severity: "note" }));
});

test("fastmcp's JSON-RPC errors trip wrong-error-channel", async () => {
  const { run } = await auditOf(node("setups.js", "npm-fastmcp"));
  expect(run.findings).toContainEqual(
    expect.objectContaining({ rule: "wrong-error-channel", severity: "note", tool: "limit" }),
  );
});

test("with only replies to go by, a success is invalid-succeeded", async () => {
  const samples = ['{"id":"a","tool":"tool0","arguments":{"n":"x"}}'];
  const { run, trace } = await auditOf(node("raw.js"), { samples, flags: ["--live", "*"] });
  expect(trace("a")).toMatchObject({ outcome: "handled", evidence: "response", reply: "success" });
  expect(run.findings.filter(({ samples }) => samples.length > 0)).toMatchObject([
    { rule: "invalid-succeeded", path: "/n" },
  ]);
});
