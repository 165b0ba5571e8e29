// The acceptance table goes by the value that is used, and names who put it there.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { needPython, pythonServer } from "../python/support.js";
import { argproof, scratch, server } from "../support/cli.js";
import {
  audit,
  findingsOf,
  messagesOf,
  needSandbox,
  orders,
  project,
  results,
  row,
  STRICT,
} from "./support.js";

needSandbox();

test.each([
  ["validator", "the validator"],
  ["handler", "the handler"],
])("a default from the %s keeps the policy, and is named", async (SEARCH, stage) => {
  const { run } = await audit(orders(), { SEARCH });
  expect(row(run, 2).status).toBe("passed");
  expect(row(run, 2).reason).toContain(`corrected by ${stage} alone`);
});

test("a handler's other default breaks the policy, and a dry run can't tell", async () => {
  const env = { SEARCH: "handler", DEFAULT: "500" };
  const { run } = await audit(orders(), env);
  expect(row(run, 2).status).toBe("failed");
  expect(messagesOf(run, "contract-broken")).toEqual([
    "For search:base, the handler filled limit with 500, and by the contract it must be 20 (onMissing: default).",
  ]);
  expect(row((await audit(orders(), env, "--dry-run")).run, 2).code).toBe("correction-default-unseen");
});

test("a wrapper that replaces a validated value fails row 4", async () => {
  const { run } = await audit(orders(), { SEARCH: "wrapper" });
  expect(row(run, 4)).toMatchObject({ status: "failed", code: "entry-altered" });
});

test("a format that is advertised and not enforced fails rows 3 and 4 alike", async () => {
  const { run } = await audit(project({ tools: {} }), { QUERY: "date" });
  expect([row(run, 3).status, row(run, 4).status]).toEqual(["failed", "failed"]);
  expect(row(run, 3).samples).toEqual(row(run, 4).samples);
});

test("init drafts a hidden default, in Korean too, and its case settles row 2", async () => {
  const [cwd, env] = [scratch(), { SEARCH: "hidden", DEFAULT: "35" }];
  const { stdout } = await argproof(["init", "--lang", "ko", "--", ...server("contract/orders.js")], {
    cwd,
    env,
  });
  expect(stdout).toContain("초안을 만들었습니다");
  const text = readFileSync(join(cwd, "argproof.yaml"), "utf8");
  expect(text).toContain("limit 필드를 생략했을 때 핸들러가 쓰는 값은 35입니다(query limit).");
  expect(row((await audit(cwd, env)).run, 2).code).toBe("correction-default-unagreed");

  const agreed = parse(text.replace("# - { id: default-limit", "- { id: default-limit"));
  expect(agreed.tools.search.cases.at(-1).out).toEqual(["GET /orders?limit=35"]);
  const { run } = await audit(scratch({ "argproof.yaml": stringify(agreed) }), env);
  expect([row(run, 2).status, ...new Set(results(run))]).toEqual(["passed", "passed"]);
});

describe("in Python", () => {
  needPython();
  const policy = { ...STRICT, onUnknownKey: "drop" };
  const auditOf = async (choice, tools = {}) =>
    (await audit(project({ server: { command: pythonServer("agreed.py", choice) }, policy, tools }))).run;

  test("true for a number fails row 4", async () => {
    expect(row(await auditOf("limit"), 4).samples).toContain("search/limit:boolean-for-number");
  });

  test("a field that null clears must not be null when left out", async () => {
    const run = await auditOf("memo");
    expect(findingsOf(run, "null-ambiguous")).toMatchObject([{ tool: "update", path: "/memo" }]);
    expect(row(run, 2).status).toBe("failed");
  });

  test("a list goes out as the back end wants it", async () => {
    const tools = {
      find: { cases: [{ id: "two", send: { tags: ["a", "b"] }, out: ["GET /items?tags=a,b"] }] },
    };
    expect(results(await auditOf("repeated", tools))).toEqual(["failed"]);
    expect(results(await auditOf("joined", tools))).toEqual(["passed"]);
  });
});
