import { describe, expect, test } from "vitest";
import { withAcceptance } from "../../src/acceptance/apply-contract.ts";
import { explainRow } from "../../src/acceptance/explain.ts";
import { audit, findingsOf, GUEST_PAGE, MEMBER_PAGE, project, row, STRICT, statuses } from "./support.js";

const NULL_IS_MISSING = { policy: { ...STRICT, onNull: "missing" } };
const LENIENT_LIBRARY = { POLICY: '{"onNull":"missing"}' };

test("a library tool passes all six rows in a dry run", async () => {
  const { code, run } = await audit(
    project({ on: "library.js", through: ["sdk1"], cases: [GUEST_PAGE] }),
    {},
    "--dry-run",
  );
  expect(run.acceptance.map(({ boundary }) => boundary)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(statuses(run)).toEqual(Array(6).fill("passed"));
  expect(row(run, 4).code).toBe("entry-equal");
  expect(row(run, 5).samples).toEqual(["search/guest-page", "search/limit:at-maximum"]);
  expect(run.tools[0].mode).toBe("dry-run");
  expect(code).toBe(0);
});

describe("a row fails", () => {
  test("1: a host drops a null that only the server may correct", async () => {
    const folder = project({ on: "library.js", through: ["mastra"], ...NULL_IS_MISSING });
    const { code, run } = await audit(folder, LENIENT_LIBRARY);
    expect(row(run, 1)).toMatchObject({ status: "failed", samples: ["search/limit:null"] });
    expect(findingsOf(run, "contract-broken")).toMatchObject([
      {
        layer: "mastra",
        path: "/limit",
        message: "mastra changed limit in search/limit:null, but only server may correct.",
      },
    ]);
    expect(statuses(run)).toEqual(["failed", "failed", "passed", "passed", "not-checked", "failed"]);
    // The direct call of that sample was as agreed, so it is no example of the failure.
    expect(explainRow(run, row(run, 2), "en").trace.via).toBe("mastra");
    expect(code).toBe(1);
  });

  test("2: null is rejected, where it was agreed to mean missing", async () => {
    const { code, run } = await audit(project(NULL_IS_MISSING));
    expect(row(run, 2)).toMatchObject({ status: "failed", samples: ["search/limit:null"] });
    expect(row(run, 3).status).toBe("passed");
    expect(code).toBe(1);
  });

  test("3: a value out of range is replaced, whatever the policy leaves undecided", async () => {
    const { code, run } = await audit(project({ policy: undefined }), { LIMIT: "catch" });
    expect(row(run, 3).status).toBe("failed");
    expect(row(run, 3).samples).toContain("search/limit:above-maximum");
    expect(findingsOf(run, "contract-broken")).toEqual([]);
    expect(code).toBe(1);
  });

  test("4: a value that the advertised schema rejects enters the handler", async () => {
    const { code, run } = await audit(project(), { LIMIT: "unenforced" });
    expect(row(run, 4)).toMatchObject({ status: "failed", samples: ["search/limit:above-maximum"] });
    expect(row(run, 2).status).toBe("passed");
    expect(code).toBe(1);
  });

  test("4: authorize changes the arguments after they were validated", async () => {
    const { run } = await audit(project({ on: "library.js" }), { GUARD: "meddling" });
    expect(row(run, 4)).toMatchObject({ status: "failed", code: "entry-altered" });
  });

  test("5: authorize lets the guest through", async () => {
    const { code, run } = await audit(project({ on: "library.js", cases: [GUEST_PAGE] }), {
      GUARD: "nobody",
    });
    expect(row(run, 5)).toMatchObject({ status: "failed", samples: ["search/guest-page"] });
    expect(code).toBe(1);
  });

  test("5: a live handler lets the guest through, and a waiver doesn't hide it", async () => {
    const folder = project({ cases: [GUEST_PAGE], waive: [{ boundary: 5, reason: "The gateway checks" }] });
    const { code, run } = await audit(folder, { GUARD: "nobody" }, "--live", "search");
    expect(row(run, 5).status).toBe("failed");
    expect(row(run, 5).waived).toBeUndefined();
    expect(code).toBe(1);
  });

  test("5: authorize refuses a permitted caller", async () => {
    const folder = project({ on: "library.js", cases: [MEMBER_PAGE, GUEST_PAGE] });
    const { run } = await audit(folder, { GUARD: "everybody" });
    expect(row(run, 5)).toMatchObject({ status: "failed", samples: ["search/member-page"] });
  });

  test("6: a host rejects the null that the server corrects", async () => {
    const folder = project({ on: "library.js", through: ["sdk1", "langchain"], ...NULL_IS_MISSING });
    const { code, run } = await audit(folder, LENIENT_LIBRARY);
    expect(row(run, 6)).toMatchObject({
      status: "failed",
      samples: ["search/limit:null"],
      facts: { layers: "langchain" },
    });
    expect(row(run, 1).status).toBe("passed");
    expect(code).toBe(1);
  });
});

describe("a row is not checked", () => {
  const unchecked = (code) => ({ status: "not-checked", code });

  test("1 and 6 without a host, though a validator was tried", async () => {
    const { code, run } = await audit(project({ through: ["ajv"] }));
    expect([row(run, 1), row(run, 6)]).toMatchObject([
      unchecked("row-needs-host"),
      unchecked("row-needs-host"),
    ]);
    expect(code).toBe(3);
  });

  test("2 while a key is undecided", async () => {
    const { run } = await audit(project({ policy: { onMissing: "default" } }));
    expect(row(run, 2)).toMatchObject({
      status: "not-checked",
      reason: "The policy leaves onNull, onEmptyString undecided.",
    });
  });

  test("3 while a correction is neither decided nor accepted", async () => {
    const { code, run } = await audit(project({ policy: { ...STRICT, onQuoted: undefined } }), {
      LIMIT: "quoted",
    });
    expect(row(run, 3)).toMatchObject({
      ...unchecked("validation-undecided"),
      samples: ["search/limit:quoted-number"],
    });
    expect(findingsOf(run, "contract-broken")).toEqual([]);
    expect(code).toBe(3);
  });

  test("3 while only the tool's own policy asks for a correction", async () => {
    const rowUnder = async (onQuoted) => {
      const folder = project({ on: "library.js", policy: { ...STRICT, onQuoted } });
      return row((await audit(folder, { POLICY: '{"onQuoted":"convert"}' })).run, 3);
    };
    expect(await rowUnder(undefined)).toMatchObject({
      ...unchecked("validation-undecided"),
      samples: ["search/limit:quoted-number"],
    });
    expect((await rowUnder("convert")).status).toBe("passed");
  });

  test("2 to 4 where a tool was added during the audit", async () => {
    const { run } = await audit(project());
    const notices = [{ code: "tools-added", facts: { tools: "late" } }];
    expect(withAcceptance({ ...run, notices }).acceptance.slice(1, 4)).toMatchObject(
      Array(3).fill({ ...unchecked("row-tool-unchecked"), facts: { tool: "late" } }),
    );
  });

  test("3 where an unseen sample's accepted finding is about something else", async () => {
    const { run } = await audit(project({ accept: [{ rule: "wrong-error-channel", reason: "Known" }] }));
    const sample = "search/limit:above-maximum";
    const traces = run.traces.map((trace) =>
      trace.sample === sample ? { ...trace, outcome: "error", evidence: "response" } : trace,
    );
    const findings = [{ rule: "wrong-error-channel", severity: "note", tool: "search", samples: [sample] }];
    expect(row(withAcceptance({ ...run, traces, findings }), 3)).toMatchObject({
      ...unchecked("row-unseen"),
      samples: [sample],
    });
  });

  test("5 without a case, and in a dry run for a check inside the handler", async () => {
    expect(row((await audit(project())).run, 5)).toMatchObject(unchecked("permission-no-cases"));
    const { run } = await audit(project({ cases: [MEMBER_PAGE, GUEST_PAGE] }), {}, "--dry-run");
    expect(row(run, 5)).toMatchObject(unchecked("permission-needs-live"));
    expect(row(run, 5).reason).toContain("--live search");
    expect(findingsOf(run, "contract-broken")).toEqual([]);
  });

  test("every row of a narrowed run", async () => {
    const folder = project({ through: ["sdk1"] });
    const { code, run } = await audit(folder, { EXTRA: "1" }, "--tool", "search");
    expect(run.acceptance).toMatchObject(Array(6).fill(unchecked("row-narrowed")));
    expect(code).toBe(3);
  });

  test("a waived row stays so, and no longer gives exit 3", async () => {
    const waive = [1, 5, 6].map((boundary) => ({ boundary, reason: "Tried by hand" }));
    const { code, run } = await audit(project({ waive }));
    expect(row(run, 5)).toMatchObject({ status: "not-checked", waived: "Tried by hand" });
    expect(row(run, 4).reason).toContain("single observation");
    expect(code).toBe(0);
  });
});

describe("a refusal inside a handler", () => {
  const live = async (cases, env) => row((await audit(project({ cases }), env, "--live", "search")).run, 5);
  const tooMany = { id: "too-many", send: { query: "shoes", limit: 50 }, expect: "refused" };

  test("counts beside the same call from a permitted caller", async () => {
    expect(await live([MEMBER_PAGE, GUEST_PAGE])).toMatchObject({
      status: "passed",
      samples: ["search/guest-page", "search/member-page"],
    });
  });

  test("counts beside a call inside the allowed range", async () => {
    const few = { id: "few", send: { query: "shoes", limit: 5 } };
    expect((await live([few, tooMany], { GUARD: "range" })).status).toBe("passed");
  });

  test.each([
    ["where every call fails", [MEMBER_PAGE, GUEST_PAGE], { GUARD: "everybody" }],
    ["beside a call that was not live", [GUEST_PAGE], {}],
    ["beside another call from another caller", [{ id: "other", send: { query: "shoes" } }, GUEST_PAGE], {}],
  ])("doesn't count %s", async (_, cases, env) => {
    expect(await live(cases, env)).toMatchObject({ status: "not-checked", code: "permission-no-control" });
  });

  test("is not a rejection by validation", async () => {
    const malformed = { ...GUEST_PAGE, send: { query: "shoes", limit: 51 } };
    const { code, run } = await audit(project({ cases: [malformed] }), {}, "--live", "search");
    expect(row(run, 5).code).toBe("permission-malformed");
    expect(findingsOf(run, "contract-broken")[0].message).toBe(
      "search/guest-page must be refused, and was rejected.",
    );
    expect(code).toBe(1);
  });
});
