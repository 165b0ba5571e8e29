import { beforeEach, expect, test } from "vitest";
import { argproofJson, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

let run;
beforeEach(async (context) => {
  need(context, onPath("bwrap"), "bubblewrap is not installed");
  run ??= (await argproofJson(["audit", "--", ...server("verdicts/dispatcher.js")])).run;
});

test.for([
  ["adds-a-tenant", []],
  ["validates-its-body", []],
  ["validates-twice", []],
  ["validates-its-reply", []],
  ["validates-the-answer", []],
  ["reads-one-field-raw", []],
  ["reports-and-fails", []],
  ["looks-up-and-fails", []],
  ["takes-either", []],
  ["loses-a-field", ["valid-changed /limit"]],
  ["skips-a-bad-field", expect.arrayContaining(["invalid-replaced /limit"])],
  ["fills-an-unlisted-key", ["default-hidden /format"]],
])("the errors and warnings of %s are %j", ([name, expected]) => {
  expect(run.traces.find(({ sample }) => sample === `${name}:base`).outcome).toBe("handled");
  const alarms = run.findings.filter(({ tool, severity }) => tool === name && severity !== "note");
  expect(alarms.map(({ rule, path }) => `${rule} ${path}`)).toEqual(expected);
});
