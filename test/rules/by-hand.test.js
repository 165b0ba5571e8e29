import { beforeEach, expect, test } from "vitest";
import { argproofJson, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";
import { verdictsOf } from "./support.js";

const audit = async (file) => (await argproofJson(["audit", "--", ...server(`verdicts/${file}`)])).run;
let run;
beforeEach(async (context) => {
  need(context, onPath("bwrap"), "bubblewrap is not installed");
  run ??= await audit("by-hand.js");
});
const ofRule = (tool, rule) => verdictsOf(run, tool).filter((verdict) => verdict.includes(rule));

test.each([
  ["unchecked", "error invalid-succeeded:taken /limit"],
  ["echoes", "error invalid-succeeded:taken /limit"],
  ["coerces", "error invalid-succeeded:taken /force"],
  ["takes-quoted", "warning invalid-succeeded:taken /limit"],
  ["refuses-quietly", "warning invalid-succeeded /id"],
  ["quotes-the-value", "warning invalid-succeeded /limit"],
  ["always-refuses", "warning invalid-succeeded /limit"],
])("%s is %s", (tool, verdict) => {
  expect(ofRule(tool, "invalid-succeeded")).toEqual([verdict]);
});

test("an unknown key that is ignored is a warning on its object, and a misspelled one joins its field's finding", () => {
  expect(ofRule("closed", "invalid-succeeded")).toEqual([
    "error invalid-succeeded:taken /limit",
    "warning invalid-succeeded:taken",
  ]);
});

test("a reply that is unlike a valid call's is not called a success, and has a fix for each reading", () => {
  expect(
    run.findings.find(({ tool, rule }) => tool === "refuses-quietly" && rule === "invalid-succeeded"),
  ).toMatchObject({
    message: expect.stringContaining("either taken, or refused without isError"),
    fix: expect.stringMatching(/If it was taken, .* If it was refused, add isError/),
  });
});

test("an optional field that the handler demands is reported, unless its description says so", () => {
  expect(ofRule("needs-unit", "valid-rejected")).toEqual(["warning valid-rejected:optional /unit"]);
  expect(ofRule("says-so", "valid-rejected")).toEqual([]);
});

test.each(["takes-either", "says-when"])("%s demands no optional field", (tool) => {
  expect(run.traces.find(({ sample }) => sample === `${tool}:base`).reply).toBe("success");
  expect(ofRule(tool, "valid-rejected")).toEqual([]);
});

test("a boolean const is sent its opposite", () => {
  const finding = run.findings.find(({ tool, rule }) => tool === "lost-const" && rule === "invalid-accepted");
  expect(finding).toMatchObject({ severity: "error", samples: ["lost-const/all:enum-miss"] });
});

test("text that has no members, like an empty object or list, was not parsed into one", () => {
  const converted = run.traces.filter(
    ({ tool, changes }) => tool === "reads-members" && changes.some(({ kind }) => kind === "converted"),
  );
  expect(converted.filter(({ scenario }) => scenario === "json-text")).toEqual([]);
});

test("a dropped key is an error only where it turns a harmless call into a write", async () => {
  const intercepted = await audit("purge.js");
  const dropped = (from, tool) =>
    verdictsOf(from, tool).filter((verdict) => /key-dropped.*dryRun/.test(verdict));
  expect(dropped(run, "purge")).toEqual(["error key-dropped:writes /dryRun"]);
  expect(dropped(intercepted, "purge")).toEqual(["error key-dropped:writes /dryRun"]);
  expect(dropped(intercepted, "safe-purge")).toEqual(["warning key-dropped /dryRun"]);
});
