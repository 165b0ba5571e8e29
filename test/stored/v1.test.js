// The files in v1/ are what format version 1 stored. Users keep theirs, so never make these anew.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBaseline, writeBaseline } from "../../src/contract/baseline-file.ts";
import { argproof, argproofJson, root, scratch } from "../support/cli.js";
import { onPath } from "../support/needs.js";

const cwd = join(root, "test/stored/v1");
const stored = (name) => readFileSync(join(cwd, name), "utf8");
const STATUSES = ["passed", "passed", "passed", "passed", "not-checked", "passed"];

test("a run opens whole, and gives every report", async () => {
  const reports = ["html", "md", "xml", "sarif", "txt"].map((ending) => join(scratch(), `report.${ending}`));
  const outs = reports.flatMap((file) => ["--out", file]);
  const { code, run } = await argproofJson(["report", "run.json", ...outs], { cwd });
  expect(run).toEqual(JSON.parse(stored("run.json")));
  expect(run.acceptance.map(({ status }) => status)).toEqual(STATUSES);
  for (const file of reports) expect(readFileSync(file, "utf8")).toContain("The fields explain themselves");
  expect(code).toBe(0);
  expect((await argproof(["diff", "run.json", "run.json"], { cwd })).stdout).toContain("0 of 67 compared");
});

test("a baseline loses nothing when it is read and written again", () => {
  const copy = join(scratch(), "copy.json");
  writeBaseline(copy, readBaseline(join(cwd, "argproof.baseline.json")));
  expect(readFileSync(copy, "utf8")).toBe(stored("argproof.baseline.json"));
});

test("a contract and its baseline still pass their server, and still catch a change", async () => {
  const changes = ({ run }) => run.findings.filter(({ rule }) => rule === "baseline-changed");
  const same = await argproofJson(["audit"], { cwd });
  expect(same.run.contract).toMatchObject(JSON.parse(stored("run.json")).contract);
  // The sandbox shows the guest's refusal, which was waived when the run was stored.
  expect(same.run.acceptance.map(({ status }) => status)).toEqual(onPath("bwrap") ? STATUSES.with(4, "passed") : STATUSES);
  expect([same.code, changes(same)]).toEqual([0, []]);

  const changed = await argproofJson(["audit"], { cwd, env: { LIMIT: "catch" } });
  expect(changes(changed).flatMap(({ samples }) => samples)).toEqual(
    expect.arrayContaining(["search/zero", "search/limit:null", "search/limit:above-maximum"]),
  );
});

test("a recording opens with every call, and no line taken for damaged", async () => {
  const { code, run } = await argproofJson(["report", "recording.jsonl"], { cwd });
  expect(run.traces).toMatchObject([
    { outcome: "handled", changes: [{ path: "/limit", kind: "filled", types: { after: "number" } }] },
    { outcome: "rejected", issues: [{ path: "/limit", keyword: "type", type: "string" }] },
    { outcome: "rejected", issues: [{ path: "/?limit", keyword: "additionalProperties" }] },
    { outcome: "handled", changes: [] },
  ]);
  expect(run.source).toMatchObject({ name: "shop", version: "1.0.0" });
  expect(run.layers).toMatchObject([{ versions: { zod: "4.6.7" }, protocol: "2025-11-25" }]);
  expect([code, run.notices.map((notice) => notice.code)]).toEqual([0, ["recording-unjudged"]]);
});
