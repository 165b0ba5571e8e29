import { beforeEach, describe, expect, test } from "vitest";
import { need, onPath } from "../support/needs.js";
import { auditOf, dryRunOf, node, noticeCodes } from "./support.js";

const server = (...args) => node("verdicts.js", ...args);
const errors = ({ findings }) =>
  findings.filter(({ severity }) => severity === "error").map(({ rule, tool, path }) => [rule, tool, path]);

describe("a field behind a member that blocks it", () => {
  test("is reached with a value from the member's name, format or description, or else named", async () => {
    const { run } = await dryRunOf(server("blocking-members"));
    expect(errors(run).filter(([rule]) => rule === "meaning-changed")).toEqual(
      ["named", "formatted", "described"].map((tool) => ["meaning-changed", tool, "/option/force"]),
    );
    expect(run.tools.filter((tool) => tool.inconclusive)).toMatchObject([
      {
        name: "unguessable",
        notices: [{ code: "fields-unexercised", facts: { list: "option, option/code, option/force" } }],
      },
    ]);
  });

  test("or past the generator's cap leaves its tool inconclusive", async () => {
    const { run, code } = await dryRunOf(server("too-deep"));
    expect([code, noticeCodes(run.tools[0])]).toEqual([3, ["fields-capped"]]);
  });
});

describe("a dry run", () => {
  test.each([1, 4])("stops at the first handler that runs, after %i calls", async (calls) => {
    const { handled, stdout, run, code } = await dryRunOf(server("two-workers", String(calls)));
    expect(handled).toHaveLength(1);
    expect(noticeCodes(run.tools[0])).toContain("handler-ran");
    expect([code, stdout]).toEqual([3, expect.stringContaining("its handler ran")]);
  });

  test("starts a server that keeps crashing six times at most, and says so", async () => {
    const { handled, run } = await dryRunOf(server("marks-each-start"));
    expect(handled).toEqual(Array(6).fill("started"));
    expect(run.notices).toMatchObject([{ code: "restarted-unconfined", facts: { count: "6" } }]);
  });

  test.each(["5", "50"])("sees a tool that is added after %s ms", async (delay) => {
    const { run, code } = await dryRunOf(server("adds-tool-later", delay));
    const isAudited = run.tools.some(({ name }) => name === "erase");
    expect([code, noticeCodes(run)]).toEqual(isAudited ? [1, []] : [3, ["tools-added"]]);
  });
});

test("live calls that meet a rate limit leave the tool inconclusive", async () => {
  const samples = Array.from({ length: 6 }, (_, n) =>
    JSON.stringify({ tool: "put", arguments: { id: `${n}` } }),
  );
  const { run, code } = await auditOf(server("rate-limit"), { samples, flags: ["--live", "put"] });
  expect([code, run.tools[0].notices]).toMatchObject([
    3,
    [{ code: "answered-by-state", facts: { count: "2" } }],
  ]);
});

describe("in the sandbox", () => {
  beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

  test.each(["already-exists", "rate-limit"])("%s is no verdict: the server is restarted", async (name) => {
    const { run, trace } = await auditOf(server(name));
    expect(run.traces.filter(({ detail = "" }) => /taken|Too many/.test(detail))).toEqual([]);
    expect(trace("put/loud:null").reply).toBe("success");
    expect(run.tools[0].inconclusive).toBeUndefined();
  });

  test.each(["10", "80"])("a crash %s ms after a reply is pinned on its sample", async (delay) => {
    const { run } = await auditOf(server("crashes-later", delay));
    expect(run.findings[0]).toMatchObject({ rule: "server-crashed", samples: ["put/id:null"] });
  });

  test("a valid long wait is no fault", async () => {
    const { run } = await auditOf(server("waits"));
    expect(errors(run)).toEqual([]);
  });

  test("a tool with no parameters is checked", async () => {
    const { run, code, trace } = await auditOf(server("no-parameters"));
    expect([code, trace("list:base").outcome, run.tools[0].inconclusive]).toEqual([0, "handled", undefined]);
  });

  test("a handler that crashes or hangs costs no evidence of its entry", async () => {
    const { run, trace } = await auditOf(server("failing-handlers"), { flags: ["--timeout", "2"] });
    const entered = { outcome: "handled", evidence: "handler", received: '{"n":9}' };
    expect(trace("exits/n:at-maximum")).toMatchObject({
      ...entered,
      notice: { code: "not-followed:closed" },
    });
    expect(trace("hangs/n:at-maximum")).toMatchObject({
      ...entered,
      notice: { code: "not-followed:timeout" },
    });
    expect(errors(run)).toEqual([["server-crashed", "exits", "/n"]]);
    expect(run.tools.filter((tool) => tool.inconclusive)).toEqual([]);
  });

  test("the server's start-up code runs inside too", async () => {
    const { handled, run } = await auditOf(server("worker"));
    expect([handled, run.tools[0].mode, run.notices]).toEqual([[], "sandbox", undefined]);
  });
});
