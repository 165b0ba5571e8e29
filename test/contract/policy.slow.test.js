import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { need, onPath } from "../support/needs.js";
import { audit, findingsOf, project, row, STRICT } from "./support.js";

const broken = async (keys, env) => findingsOf((await audit(project(keys), env)).run, "contract-broken");

describe("the policy", () => {
  test("is kept by a library tool that has it, and by no tool that has another", async () => {
    const choices = fc.record({
      onNull: fc.constantFrom("keep", "missing"),
      onEmptyString: fc.constantFrom("keep", "missing"),
      onQuoted: fc.constantFrom("keep", "convert"),
      onUnknownKey: fc.constantFrom("reject", "drop"),
    });
    const property = fc.asyncProperty(choices, async (chosen) => {
      const keys = { on: "library.js", policy: { onMissing: "default", ...chosen } };
      expect(await broken(keys, { POLICY: JSON.stringify(chosen) })).toEqual([]);
      const isStrict = Object.entries(chosen).every(([key, choice]) => STRICT[key] === choice);
      expect((await broken(keys, {})).length === 0).toBe(isStrict);
    });
    await fc.assert(property, { seed: 5, numRuns: 5 });
  });

  test("rejects an unknown key even where the schema is silent", async () => {
    const findings = await broken({}, { KEYS: "loose" });
    expect(findings.map(({ facts }) => facts.rule)).toContain("onUnknownKey: reject");
    expect(await broken({ policy: { ...STRICT, onUnknownKey: "drop" } }, { KEYS: "loose" })).toEqual([]);
  });

  test("is kept where a corrected sample fails a rule that the schema doesn't show", async () => {
    const keys = { on: "library.js", policy: { ...STRICT, onNull: "missing" } };
    const { run } = await audit(project(keys), { EITHER: "1", POLICY: '{"onNull":"missing"}' });
    expect(run.traces.find(({ sample }) => sample === "search/query:null").outcome).toBe("rejected");
    expect(findingsOf(run, "contract-broken")).toEqual([]);
  });

  test("is broken where leaving out a field with a default gets the call rejected", async () => {
    const tools = { search: { example: { query: "shoes", limit: 5 } } };
    const { run } = await audit(project({ tools }), { LIMIT: "demanded" });
    expect(row(run, 2)).toMatchObject({ status: "failed", samples: ["search/limit:missing"] });
  });

  test("has a finding of its own for an invalid value that got through", async () => {
    const keys = { policy: { ...STRICT, onMissing: "keep" } };
    const { run } = await audit(project(keys), { LIMIT: "unenforced" });
    expect(row(run, 2).samples).toContain("search:base");
    expect(row(run, 3).samples).toEqual(["search/limit:above-maximum"]);
  });

  test("may say that a default stays unfilled", async () => {
    const [finding] = await broken({ policy: { ...STRICT, onMissing: "keep" } });
    expect(finding.message).toBe(
      "For search:base, limit was 20 in the handler, and by the contract must be absent (onMissing: keep).",
    );
  });

  test("is overridden by a tool's, and by a field's", async () => {
    const env = { LIMIT: "quoted" };
    expect(await broken({}, env)).toMatchObject([
      { path: "/limit", samples: ["search/limit:quoted-number"] },
    ]);
    expect(await broken({ tools: { search: { policy: { onQuoted: "convert" } } } }, env)).toEqual([]);
    expect(
      await broken({ policy: { ...STRICT, fields: { "/limit": { onQuoted: "convert" } } } }, env),
    ).toEqual([]);
  });

  test("has no quarrel with a dynamic default, or a tool that takes nothing", async () => {
    expect((await broken({}, { EXTRA: "1" })).map(({ tool, path }) => `${tool} ${path}`)).toEqual([
      "save /stamp",
    ]);
  });

  test("may be carried out by a layer in front of the server", async () => {
    const keys = {
      on: "library.js",
      through: ["ajv:defaults"],
      correctedBy: "ajv:defaults",
      policy: { onMissing: "default" },
    };
    expect(await broken(keys)).toMatchObject([{ variant: "wrong-layer", facts: { layer: "server" } }]);
  });
});

test("a case names the field that arrived otherwise", async () => {
  const cases = [{ id: "ten", send: { query: "shoes", limit: 10 }, receive: { query: "shoes", limit: 10 } }];
  const { run } = await audit(project({ cases, policy: undefined }), { LIMIT: "halved" });
  expect(findingsOf(run, "contract-broken")).toMatchObject([
    { path: "/limit", message: "For search/ten, limit was 5 in the handler, and must be 10." },
  ]);
  expect(row(run, 2).status).toBe("failed");
});

describe("accept", () => {
  const keys = {
    policy: { ...STRICT, onQuoted: undefined },
    accept: [
      { rule: "value-converted", tool: "search", path: "/limit", reason: "An old host quotes numbers" },
    ],
    waive: [1, 5, 6].map((boundary) => ({ boundary, reason: "Later" })),
  };

  test("silences its finding, and keeps the reason", async () => {
    const { code, run } = await audit(project(keys), { LIMIT: "quoted" }, "--fail-on", "warning");
    expect(findingsOf(run, "value-converted")).toMatchObject([{ accepted: "An old host quotes numbers" }]);
    expect(row(run, 3).status).toBe("passed");
    expect(code).toBe(0);
  });

  test("is reported once it matches nothing", async (context) => {
    need(context, onPath("bwrap"), "bubblewrap is not installed");
    const accept = [{ ...keys.accept[0], path: "/query" }];
    const { run } = await audit(project({ ...keys, accept }), { LIMIT: "quoted" });
    expect(findingsOf(run, "value-converted")[0].accepted).toBeUndefined();
    expect(findingsOf(run, "review-due")).toMatchObject([
      {
        tool: "search",
        message: "The accept entry for value-converted at /query no longer matches a finding.",
      },
    ]);
  });

  test("is not called stale by a run that could not find it, nor where it waits for a change", async () => {
    const rules = [
      "field-ignored",
      "provider-unsupported",
      "baseline-changed",
      "review-*",
      "default-invalid",
    ];
    const accept = rules.map((rule) => ({ rule, reason: "Known" }));
    const { run } = await audit(project({ accept }), {}, "--dry-run");
    expect(findingsOf(run, "review-due").map(({ facts }) => facts.rule)).toEqual(["default-invalid"]);
  });

  test("is not called stale by a narrowed run", async () => {
    const { run } = await audit(project(keys), { EXTRA: "1" }, "--tool", "ping");
    expect(findingsOf(run, "review-due")).toEqual([]);
  });
});
