// What the baseline and `diff` make of changes behind the handler's entry, and of changes in the listing.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { diffRuns } from "../../src/acceptance/diff.ts";
import { changesBetween } from "../../src/schema/compatibility.ts";
import { argproof } from "../support/cli.js";
import {
  audit,
  baselineFile,
  baselineIn,
  findingsOf,
  messagesOf,
  needSandbox,
  orders,
  project,
  row,
} from "./support.js";

describe("against a baseline", () => {
  needSandbox();
  let folder;
  let recorded;
  beforeAll(async () => {
    folder = orders({}, { policy: undefined });
    recorded = (await audit(folder, {}, "--update-baseline", "--out", "before.json")).run;
  });

  test("a use is kept as its place and value, and an action as its outline", () => {
    expect(baselineIn(folder)).toContain(
      '"correctedIn": ["validator"], "uses": {"/limit":{"place":"query limit","value":20}}, "actions": ["GET /orders?limit&status"] }',
    );
  });

  test("another action fails", async () => {
    const { run } = await audit(folder, { PATH_OF: "archive", REFUND: "cents" });
    expect(messagesOf(run, "baseline-changed")).toEqual([
      "search:base led to GET /orders?limit&status, and now leads to GET /archive?limit&status. The schema is the same. No version or option moved.",
    ]);
    expect(diffRuns(recorded, run).samples[0]).toMatchObject({ sample: "search:base", change: "actions" });
  });

  test("a default that moves out of the validator fails", async () => {
    const { run } = await audit(folder, { SEARCH: "middleware" });
    expect(messagesOf(run, "baseline-changed").join()).toContain(
      "was corrected by the validator, and now by code before the SDK",
    );
  });

  test("a dry run counts the uses that it can't see, and its update keeps them", async () => {
    const whole = baselineIn(folder);
    const { run } = await audit(folder, {}, "--dry-run");
    expect(findingsOf(run, "baseline-changed")).toEqual([]);
    expect(run.notices.map(({ code }) => code)).toContain("uses-not-compared");
    await audit(folder, {}, "--dry-run", "--update-baseline");
    expect(baselineIn(folder)).toBe(whole);
  });

  test("breaking changes fail", async () => {
    const { code, run } = await audit(folder, { LISTING: "narrow" });
    expect(messagesOf(run, "baseline-changed").sort()).toEqual([
      "limit's maximum was 50, and is now 30.",
      "refund is in the baseline, and the server no longer lists it.",
      'status no longer takes "shipped".',
    ]);
    expect(code).toBe(1);
  });

  test("a description and an annotation are to be reviewed, in diff too", async () => {
    const { run } = await audit(folder, { LISTING: "reworded" }, "--out", "after.json");
    expect(findingsOf(run, "baseline-changed")).toEqual([]);
    expect(messagesOf(run, "review-due")).toEqual([
      'description was "Find orders", and is now "Delete orders".',
      "readOnlyHint was true, and is now false.",
    ]);
    const { stdout } = await argproof(["diff", "before.json", "after.json"], { cwd: folder });
    expect(stdout).toMatch(/search +to be reviewed +readOnlyHint was true, and is now false\./);
  });

  test("row 6 fails where a verdict moves with the SDK", async () => {
    const upgraded = project({ policy: undefined });
    await audit(upgraded, {}, "--update-baseline");
    writeFileSync(baselineFile(upgraded), baselineIn(upgraded).replace(/sdk":"[^"]+"/, 'sdk":"1.0.0"'));
    const { run } = await audit(upgraded, { LIMIT: "catch" });
    expect(row(run, 6)).toMatchObject({ status: "failed", code: "swap-upgraded" });
  });

  test("ids and times in an action stay out of it", async () => {
    const record = async () => {
      const cwd = orders();
      await audit(cwd, { SEARCH: "noisy" }, "--update-baseline");
      return baselineIn(cwd);
    };
    const [first, second] = await Promise.all([record(), record()]);
    expect(first).toContain('"actions": ["GET /orders/*/*?limit&status"]');
    expect(second).toBe(first);
  });

  test("a default that is newly filled shows in what goes out", async () => {
    const cwd = project({ on: "back-end-rules.js", policy: undefined, tools: {} });
    const only = ["--tool", "remove"];
    await audit(cwd, {}, ...only, "--update-baseline", "--out", "a.json");
    const { run } = await audit(cwd, { FIXED: "1" }, ...only, "--out", "b.json");
    expect(findingsOf(run, "baseline-changed")).toMatchObject([
      { variant: "use", path: "/text", facts: { before: "", after: 'command --namespace = "default"' } },
      { variant: "actions", facts: { before: "kubectl delete", after: "kubectl delete --namespace=*" } },
    ]);
    const { code, stdout } = await argproof(["diff", "a.json", "b.json"], { cwd });
    expect(stdout).toMatch(/before +nothing for text\n +after +command --namespace = "default"/);
    expect(code).toBe(1);
  });
});

test("diff compares one layer with another that took its place", async () => {
  const cwd = project({ policy: undefined, correctedBy: undefined });
  const through = async (layer) => {
    await audit(cwd, {}, "--dry-run", "--through", layer, "--out", "run.json");
    return JSON.parse(readFileSync(join(cwd, "run.json"), "utf8"));
  };
  const { swapped, layers, samples } = diffRuns(await through("ajv"), await through("ajv:defaults"));
  expect([swapped, layers]).toEqual([{ before: "ajv", after: "ajv:defaults" }, []]);
  expect(new Set(samples.map(({ change }) => change))).toEqual(new Set(["corrector"]));
  expect(samples[0]).toMatchObject({ via: "ajv → ajv:defaults", after: { correctedBy: ["ajv:defaults"] } });
});

const object = (properties, more) => ({ type: "object", properties, ...more });
const TEXT = { type: "string" };
const tree = (name) => ({ ...object({ name, child: { $ref: "#" } }) });

test.each([
  [object({ a: TEXT }), object({}), ["breaking /a field-removed"]],
  [object({}), object({ a: TEXT }), ["safe /a field-added"]],
  [object({}), object({ a: TEXT }, { required: ["a"] }), ["breaking /a now-required"]],
  [object({ a: TEXT }, { required: ["a"] }), object({ a: TEXT }), ["safe /a now-optional"]],
  [object({ a: { default: 1 } }), object({ a: { default: 2 } }), ["breaking /a default"]],
  [object({ a: { type: "integer" } }), object({ a: { type: "number" } }), ["safe /a type"]],
  [object({ a: { type: "number" } }), object({ a: { type: "integer" } }), ["breaking /a type"]],
  [object({ a: TEXT }), object({ a: { anyOf: [TEXT, { type: "null" }] } }), ["safe /a type"]],
  [object({ a: TEXT }), object({ a: { ...TEXT, enum: ["x"] } }), ["breaking /a enum"]],
  [object({ a: { enum: [1] } }), object({ a: { enum: [1, 2] } }), ["safe /a members-added"]],
  [object({ a: { minimum: 1 } }), object({ a: {} }), ["safe /a minimum"]],
  [object({ a: { pattern: "a" } }), object({ a: { pattern: "b" } }), ["review /a pattern"]],
  [
    object({ a: { items: TEXT } }),
    object({ a: { items: { ...TEXT, maxLength: 3 } } }),
    ["breaking /a/0 maxLength"],
  ],
  [object({}), object({}, { additionalProperties: false }), ["breaking  additionalProperties"]],
  [
    tree(TEXT),
    tree({ ...TEXT, minLength: 1 }),
    ["breaking /name minLength", "breaking /child/name minLength"],
  ],
  [object({}), object({}, { not: { required: ["a"] } }), ["review  not"]],
])("%j to %j is %j", (before, after, expected) => {
  const changes = changesBetween({ inputSchema: before }, { inputSchema: after });
  expect(changes.map(({ impact, path, kind, keyword = kind }) => `${impact} ${path} ${keyword}`)).toEqual(
    expected,
  );
});
