import { describe, expect, test } from "vitest";
import { explainCase, explainRow, isRefusal } from "../../src/acceptance/explain.ts";
import { server } from "../support/cli.js";
import { AGENT, audit, MANAGER, messagesOf, needSandbox, orders, project, results, row } from "./support.js";

needSandbox();

const PAID = { ...MANAGER, out: [{ request: "POST /refunds", body: { amount: 100_001 } }] };
const REFUSED = { ...AGENT, refusal: "over the limit", out: [] };

async function refund(REFUND, cases, keys, ...flags) {
  return (await audit(orders({ refund: { cases } }, keys), { REFUND }, ...flags)).run;
}

describe("a refusal in the sandbox", () => {
  test("passes row 5, and is explained as one", async () => {
    const run = await refund("sound", [PAID, REFUSED]);
    expect(row(run, 5)).toMatchObject({ status: "passed", samples: ["refund/agent", "refund/manager"] });
    expect(row(run, 4).reason).toContain("1 case made the agreed actions.");
    expect(results(run)).toEqual(["passed", "passed"]);
    const { trace, ...sentences } = explainCase(run, run.contract.cases[1], "en");
    expect(isRefusal(run, trace)).toBe(true);
    expect(sentences).toEqual({
      expected: 'The call is refused. The refusal says "over the limit". Nothing is done outside.',
      observed: 'The call was refused. The error said "That is over the limit.". Nothing was done outside.',
    });
  });

  test("is not said to have done nothing, where only its requests can be seen", async () => {
    const command = ["env", "-u", "NODE_OPTIONS", ...server("contract/orders.js")];
    const run = await refund("sound", [PAID, REFUSED], { server: { command } });
    const unseen = "This server's commands and file writes can't be seen.";
    expect(row(run, 5).reason).toContain(unseen);
    expect(explainCase(run, run.contract.cases[1], "en").observed).toContain(
      `No request was made. ${unseen}`,
    );
  });

  test.each([
    ["unchecked", AGENT, "permission-allowed"],
    ["late", AGENT, "permission-wrote"],
    ["buggy", AGENT, "permission-program-error"],
    ["vague", REFUSED, "permission-other-refusal"],
    ["asks", REFUSED, "actions-differ"],
  ])("is none where the handler is %s", async (handler, agent, code) => {
    const run = await refund(handler, [MANAGER, agent]);
    expect(row(run, 5)).toMatchObject({ status: "failed", code, samples: ["refund/agent"] });
    expect(results(run)).toEqual(["passed", "failed"]);
    expect(explainRow(run, row(run, 5), "ko").expected).toContain("거절되어야");
  });

  test("that rests on a back end is not checked until the contract gives the answer", async () => {
    expect(row(await refund("asks", [MANAGER, AGENT]), 5).code).toBe("permission-made-up");
    const backend = [
      { when: "GET /staff/*", as: "agent", reply: { ceiling: 100_000 } },
      { when: "GET /staff/*", reply: { ceiling: 1_000_000 } },
    ];
    expect(row(await refund("asks", [MANAGER, AGENT], { backend }), 5).status).toBe("passed");
  });

  test("is recognised by text that was pasted with no-break spaces", async () => {
    const pasted = { ...AGENT, refusal: "over\u00a0the\u00a0limit" };
    expect(row(await refund("sound", [MANAGER, pasted]), 5).status).toBe("passed");
  });

  test("may be the back end's own", async () => {
    const backend = [{ when: "POST /refunds", as: "agent", status: 403 }];
    expect(row(await refund("relays", [MANAGER, AGENT], { backend }), 5).status).toBe("passed");
  });
});

test("under --live the reply decides, and out is not checked", async () => {
  const live = async (handler, agent) =>
    row(await refund(handler, [MANAGER, agent], {}, "--live", "refund"), 5);
  expect((await live("buggy-offline", AGENT)).code).toBe("permission-program-error");
  expect((await live("sound-offline", AGENT)).reason).toContain("For 1 live call, only the reply was seen.");
  expect(await live("sound-offline", REFUSED)).toMatchObject({
    status: "not-checked",
    code: "actions-unseen",
  });
});

describe("out", () => {
  test.each([
    ["cents", "For refund/manager, amount in the body of POST /refunds was 10000100, and must be 100001."],
    ["twice", "refund/manager led to POST https://api.example.com/refunds, which its out does not allow."],
    ["sound-offline", "refund/manager must lead to POST /refunds, and did not."],
  ])("fails row 4 where the handler is %s", async (handler, message) => {
    const run = await refund(handler, [PAID]);
    expect(messagesOf(run, "contract-broken")).toEqual([message]);
    expect(row(run, 4)).toMatchObject({ status: "failed", code: "actions-differ" });
  });

  test("is not checked in a dry run", async () => {
    const run = await refund("cents", [PAID], {}, "--dry-run");
    expect(row(run, 4)).toMatchObject({ status: "not-checked", code: "actions-unseen" });
    expect(results(run)).toEqual(["not-checked"]);
  });

  test("holds a handler to its back end's own rules", async () => {
    const agreed = (text, action) => ({ cases: [{ id: "agreed", send: { text }, out: [action] }] });
    const folder = project({
      on: "back-end-rules.js",
      policy: undefined,
      backend: [{ when: "GET /projects/*", reply: { name: "Old", parent: 7 } }],
      tools: {
        remind: agreed("Mum's day", { command: "osascript*", body: `"Mum's day"` }),
        rename: agreed("New", { request: "PUT /projects/1", body: { name: "New", parent: 7 } }),
        mail: agreed("é", { request: "POST /mails", body: { headers: { subject: "=?UTF-8?B?w6k=?=" } } }),
      },
    });
    expect(results((await audit(folder)).run)).toEqual(["failed", "failed", "failed"]);
    expect(results((await audit(folder, { FIXED: "1" })).run)).toEqual(["passed", "passed", "passed"]);
  });
});
