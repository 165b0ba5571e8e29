import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";
import {
  audit,
  baselineFile,
  contractText,
  findingsOf,
  GUEST_PAGE,
  MEMBER_PAGE,
  row,
  STRICT,
  statuses,
} from "./support.js";

/** Audits a supplier's server by its URL, and leaves run.json and its log.jsonl in the folder. */
async function auditSupplier(policy, agreed, keys, flags = ["--live-generated", "search"], more = {}) {
  const cwd = scratch();
  const [program, ...args] = server("contract/library.js");
  const env = { ...process.env, ...more, EVIDENCE: join(cwd, "log.jsonl"), POLICY: JSON.stringify(policy) };
  const supplier = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const port = String(await once(supplier.stdout, "data")).trim();
    const text = contractText({
      server: { url: `http://127.0.0.1:${port}/mcp` },
      principals: { guest: { headers: { "X-Role": "guest" } } },
      policy: { ...STRICT, ...agreed },
      cases: [MEMBER_PAGE, GUEST_PAGE],
      ...keys,
    });
    writeFileSync(join(cwd, "argproof.yaml"), text);
    return { cwd, ...(await audit(cwd, {}, ...flags, "--out", "run.json")) };
  } finally {
    supplier.kill();
  }
}

const joined = (cwd, log = "log.jsonl") => argproofJson(["report", "run.json", "--evidence", log], { cwd });

let remote;
const withLog = (change) => {
  writeFileSync(join(remote.cwd, "other.jsonl"), change(readFileSync(join(remote.cwd, "log.jsonl"), "utf8")));
  return "other.jsonl";
};

beforeAll(async () => {
  remote = await auditSupplier({ onNull: "missing" }, { onNull: "missing" }, { through: ["vercel"] });
});

test("replies alone leave rows 2 to 4 not checked", () => {
  expect(statuses(remote.run)).toEqual(["passed", ...Array(3).fill("not-checked"), "passed", "not-checked"]);
  expect(row(remote.run, 4).code).toBe("row-unseen");
  expect(remote.code).toBe(3);
});

test("with nothing sent, no row is checked and no baseline is written", async () => {
  const { code, cwd, run } = await auditSupplier({}, {}, {}, ["--update-baseline"]);
  expect(statuses(run)).toEqual(Array(6).fill("not-checked"));
  expect([2, 3, 4].map((boundary) => row(run, boundary).code)).toEqual([
    "row-needs-live-and-log",
    "row-needs-live",
    "row-needs-live-and-log",
  ]);
  expect(existsSync(baselineFile(cwd))).toBe(false);
  expect(code).toBe(3);
});

test("the supplier's log passes them, as attested", async () => {
  const { code, run } = await joined(remote.cwd);
  expect(statuses(run)).toEqual(Array(6).fill("passed"));
  expect(run.acceptance.map(({ attested }) => attested)).toEqual([undefined, true, true, true, true, true]);
  expect(run.traces.find((trace) => trace.sample === "search/limit:null")).toMatchObject({
    attested: true,
    outcome: "handled",
    evidence: "response",
    changes: [{ path: "/limit", kind: "replaced", cause: "onNull" }],
  });
  expect(code).toBe(0);
});

test("a default that middleware fills keeps the policy, and is named", async () => {
  const { cwd } = await auditSupplier({}, {}, {}, undefined, { MIDDLEWARE: "1" });
  const { run } = await joined(cwd);
  expect(findingsOf(run, "contract-broken")).toEqual([]);
  expect(row(run, 2).reason).toContain("made by code before the SDK");
});

test("a log with a BOM, CRLF and an earlier audit in it gives the same table", async () => {
  const log = withLog((text) =>
    `\ufeff${text.replaceAll('"handled"', '"rejected"')}\n${text}`.replaceAll("\n", "\r\n"),
  );
  expect(statuses((await joined(remote.cwd, log)).run)).toEqual(Array(6).fill("passed"));
});

test("a sample that the log lacks, or contradicts, stays not checked", async () => {
  const lacking = await joined(
    remote.cwd,
    withLog((text) => text.replace(/.*"search\/limit:zero".*\n/, "")),
  );
  expect(row(lacking.run, 4)).toMatchObject({ status: "not-checked", samples: ["search/limit:zero"] });

  const denial = withLog((text) => text.replace(/("search\/limit:null".*)"handled"/, '$1"rejected"'));
  const { run } = await joined(remote.cwd, denial);
  expect(row(run, 2)).toMatchObject({ status: "not-checked", samples: ["search/limit:null"] });
  expect(run.notices.map(({ code }) => code)).toContain("evidence-contradicted");
});

test("a log that shows another policy than the agreed one fails row 2", async () => {
  const { cwd, run: before } = await auditSupplier({}, { onNull: "missing" });
  expect(findingsOf(before, "contract-broken")).toEqual([]);
  const { code, run } = await joined(cwd);
  expect(row(run, 2)).toMatchObject({ status: "failed", attested: true, samples: ["search/limit:null"] });
  expect(code).toBe(1);
});

test("a default that was filled in excuses no invalid field beside it", async () => {
  const filled = '"handled","changes":[{"path":"/limit","kind":"filled","cause":"onMissing"}],"issues":[]';
  const log = withLog((text) => text.replace(/(.*"search\/query:null".*)}/, `$1,"verdict":${filled}}`));
  expect(row((await joined(remote.cwd, log)).run, 3)).toMatchObject({
    status: "failed",
    samples: ["search/query:null"],
  });
});

describe("with sensitive fields", () => {
  const lenient = { onNull: "missing", onQuoted: "convert" };
  const masking = (...sensitive) => ({ tools: { search: { example: { query: "shoes" }, sensitive } } });

  test("each sample is joined to its own record, and a correct server passes", async () => {
    const { run } = await joined((await auditSupplier(lenient, lenient, masking("/query", "/limit"))).cwd);
    const outcomeOf = (id) => run.traces.find(({ sample }) => sample === id).outcome;
    expect(["search/query:valid", "search/query:wrong-type"].map(outcomeOf)).toEqual(["handled", "rejected"]);
    expect(findingsOf(run, "contract-broken")).toEqual([]);
    expect(statuses(run).slice(1, 4)).toEqual(Array(3).fill("passed"));
  });

  test("another policy than the agreed one still fails row 2", async () => {
    const { run } = await joined((await auditSupplier({}, { onNull: "missing" }, masking("/query"))).cwd);
    expect(row(run, 2)).toMatchObject({ status: "failed", samples: ["search/limit:null"] });
  });
});

test.each([
  [(text) => text.replaceAll('"search', '"other'), "has no record of any sample of this run"],
  [
    (text) => text.replace('"formatVersion":1', '"formatVersion":2'),
    "other.jsonl:1: this is format version 2",
  ],
  [(text) => text.replace("\n", "\nlistening\n"), "other.jsonl:2: not a JSON object"],
  [() => '{"id":"a"}', "other.jsonl:1: not an evidence record"],
  [() => "\n", "other.jsonl is empty"],
])("a bad log is refused (%#)", async (change, message) => {
  const { code, stderr } = await argproof(["report", "run.json", "--evidence", withLog(change)], {
    cwd: remote.cwd,
  });
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});
