import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readBaseline, writeBaseline } from "../../src/contract/baseline-file.ts";
import { argproof } from "../support/cli.js";
import { audit, baselineFile, baselineIn, contractText, findingsOf, project, STRICT } from "./support.js";

const WAIVED = { waive: [1, 5, 6].map((boundary) => ({ boundary, reason: "Later" })) };

async function recorded(keys, env) {
  const folder = project({ ...WAIVED, ...keys });
  await audit(folder, env, "--update-baseline");
  return folder;
}

const edit = (folder, change) => writeFileSync(baselineFile(folder), change(baselineIn(folder)));
const messages = (run, rule) => findingsOf(run, rule).map(({ message }) => message);

test("two runs give the same bytes, in any folder, with no secret, time or path", async () => {
  const tools = { save: { example: { password: "correct horse" }, sensitive: ["/password"] } };
  const keys = { tools, through: ["sdk1", "ajv:defaults"], correctedBy: undefined };
  const first = await recorded(keys, { EXTRA: "1" });
  const second = await recorded(
    { ...keys, through: keys.through.toReversed() },
    { EXTRA: "1", LANG: "ko_KR.UTF-8" },
  );
  const text = baselineIn(first);
  expect(baselineIn(second)).toBe(text);
  expect(text).not.toMatch(/correct horse|argproof test|\d{4}-\d\d-\d\dT/);
  expect(text).toContain(
    '{ "sample": "save:base", "made": {"password":"***"}, "outcome": "handled", "received": {"folder":"(folder)","id":"(dynamic)","password":"***","stamp":"(dynamic)"}, "correctedBy": ["server"]',
  );

  const { run } = await audit(first, { EXTRA: "1" });
  expect([
    ...findingsOf(run, "baseline-changed"),
    ...findingsOf(run, "review-due"),
    ...(run.notices ?? []),
  ]).toEqual([]);
  await audit(first, { EXTRA: "1" }, "--update-baseline");
  expect(baselineIn(first)).toBe(text);
  expect(readdirSync(first)).toEqual(["argproof.baseline.json", "argproof.yaml"]);
});

test("none is written unasked", async () => {
  const folder = project(WAIVED);
  const { code, run } = await audit(folder);
  expect(run.notices.map((notice) => notice.code)).toEqual(["baseline-absent"]);
  expect(existsSync(baselineFile(folder))).toBe(false);
  expect(code).toBe(0);
});

test("other behaviour under the same schema fails, and the version that moved is named", async () => {
  const folder = await recorded({ policy: undefined });
  edit(folder, (text) => text.replace(/"zod":"[^"]+"/, '"zod":"4.0.0"'));
  const { code, run } = await audit(folder, { LIMIT: "catch" });
  const [finding] = findingsOf(run, "baseline-changed");
  expect(finding.samples).toContain("search/limit:above-maximum");
  expect(finding.message).toMatch(
    /was rejected, and is now handled\. The schema is the same\. Moved: server: zod 4\.0\.0 → 4\./,
  );
  expect(findingsOf(run, "review-due")).toMatchObject([{ variant: "layer" }]);
  expect(code).toBe(1);
});

test("--fail-on never spares the exit code, and doesn't call a failed run passed", async () => {
  const { code, stdout } = await argproof(["audit", "--fail-on", "never"], {
    cwd: project(WAIVED),
    env: { LIMIT: "catch" },
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Failed {2}/m)]);
});

test("other final arguments are named by field", async () => {
  const { run } = await audit(await recorded({ policy: undefined }), { LIMIT: "halved" });
  expect(findingsOf(run, "baseline-changed")).toMatchObject([
    { path: "/limit", facts: { sample: "search:base", before: "20", after: "10" } },
  ]);
});

test("a change to a sensitive value fails, though the value stays masked", async () => {
  const tools = { search: { example: { query: "shoes" }, sensitive: ["/query"] } };
  const { code, run } = await audit(await recorded({ tools }), { QUERY: "trimmed" });
  expect(findingsOf(run, "baseline-changed")).toMatchObject([
    { path: "/query", facts: { sample: "search/query:padded", before: '"***"', after: '"*** (replaced)"' } },
  ]);
  expect(code).toBe(1);
});

test("a hidden default that is new on each call is no change, to a replay or to diff", async () => {
  const env = { EXTRA: "1" };
  const cwd = await recorded({}, env);
  expect((await argproof(["replay", "save:base"], { cwd, env })).stdout).not.toContain("baseline-changed");
  for (const name of ["a.json", "b.json"]) await audit(cwd, env, "--out", name);
  expect((await argproof(["diff", "a.json", "b.json"], { cwd })).code).toBe(0);
});

test("defaults that differ by the branch of a union are recorded as they are", async () => {
  const text = baselineIn(await recorded({}, { EXTRA: "1" }));
  expect(text).toContain('"received": {"shape":{"kind":"circle","size":1}}');
  expect(text).toContain('"received": {"shape":{"kind":"square","size":2}}');
});

describe("review is due", () => {
  test("after its date", async () => {
    const { code, run } = await audit(project({ ...WAIVED, review: "2020-02-29" }));
    expect(messages(run, "review-due")).toEqual(["The contract was to be reviewed by 2020-02-29."]);
    expect(code).toBe(0);
    expect(messages((await audit(project({ review: "2999-01-01" }))).run, "review-due")).toEqual([]);
  });

  test("when a schema, the policy or the list of tools changes", async () => {
    const folder = await recorded();
    const wider = await audit(folder, { LIMIT: "wider" });
    expect(messages(wider.run, "review-due")).toEqual(["limit's maximum was 50, and is now 99."]);
    expect(wider.code).toBe(0);

    writeFileSync(
      join(folder, "argproof.yaml"),
      contractText({ policy: { ...STRICT, onQuoted: undefined } }),
    );
    expect(messages((await audit(folder, { EXTRA: "1" })).run, "review-due")).toEqual([
      "The contract's policy changed at onQuoted.",
      "save is new since the baseline.",
      "ping is new since the baseline.",
      "draw is new since the baseline.",
    ]);
    await audit(folder, { EXTRA: "1" }, "--update-baseline");
    expect(findingsOf((await audit(folder)).run, "baseline-changed")).toMatchObject([
      { variant: "tool-removed", facts: { name: "draw" } },
      { variant: "tool-removed", facts: { name: "ping" } },
      { variant: "tool-removed", facts: { name: "save" } },
    ]);
  });

  test("when the protocol moves, and not when Node does", async () => {
    const folder = await recorded();
    edit(folder, (text) => text.replace(/"node":"\d+"/, '"node":"8"'));
    expect(messages((await audit(folder)).run, "review-due")).toEqual([]);
    expect(messages((await audit(folder, {}, "--protocol", "2025-06-18")).run, "review-due")).toEqual([
      "Moved since the baseline: server: protocol 2025-11-25 → 2025-06-18.",
    ]);
  });
});

test("a narrowed run, or one that sent nothing, takes nothing out", async () => {
  const folder = await recorded({ through: ["sdk1"] }, { EXTRA: "1" });
  const whole = baselineIn(folder);
  writeFileSync(join(folder, "samples.jsonl"), '{"tool":"search","arguments":{"query":"private"}}');
  for (const flags of [["--tool", "search"], ["--samples", "samples.jsonl"], ["--plan"]]) {
    await audit(folder, { EXTRA: "1" }, "--update-baseline", ...flags);
    expect(baselineIn(folder), flags[0]).toBe(whole);
  }
  expect(messages((await audit(folder, { EXTRA: "1" }, "--tool", "search")).run, "review-due")).toEqual([]);
});

test("a write that stops halfway leaves the old baseline whole", async () => {
  const folder = await recorded();
  const whole = baselineIn(folder);
  const baseline = readBaseline(baselineFile(folder));
  baseline.tools.zzz = { inputSchema: {}, traces: null };
  expect(() => writeBaseline(baselineFile(folder), baseline)).toThrow("Can't write");
  expect(baselineIn(folder)).toBe(whole);
  expect(readdirSync(folder)).toEqual(["argproof.baseline.json", "argproof.yaml"]);
});

test("a baseline reads the same after a formatter, with a BOM and CRLF", async () => {
  const folder = await recorded();
  edit(folder, (text) => `\ufeff${text.replaceAll(", ", ",\n").replaceAll("\n", "\r\n")}`);
  const { code, run } = await audit(folder, {}, "--fail-on", "warning");
  expect(run.notices ?? []).toEqual([]);
  expect(code).toBe(0);
});

test.each([
  ['{"formatVersion": 2}', "this is format version 2, and this argproof reads version 1"],
  ['{"formatVersion": 1, "layers": [', "argproof.baseline.json:1:33: not valid JSON"],
  ['{"formatVersion": 1, "layers": [], "tools": {"a": {}}}', "is not a baseline"],
  ["{\n<<<<<<< HEAD\n", "contains a merge conflict"],
])("the baseline %j is refused, and left as it is", async (text, message) => {
  const cwd = project();
  writeFileSync(baselineFile(cwd), text);
  const { code, stderr } = await argproof(["audit", "--update-baseline"], { cwd });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
  expect(baselineIn(cwd)).toBe(text);
});
