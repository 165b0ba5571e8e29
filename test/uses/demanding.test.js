import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { offeredIn } from "../../src/samples/guesses.ts";
import { argproof, argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

test.each([
  ["Invalid type. Must be one of:\n- dcim.device\n- dcim.site", "dcim.device"],
  ["Unknown unit: x. Supported units: m/s, km.", "m/s"],
  ['expected one of "toon"|"json"', "toon"],
  ["Valid values are ['open', 'closed']", "open"],
  ["Allowed: draft.", "draft"],
  ["Invalid value: name-1", undefined],
  ["Allowed hosts: https://api.example.com", undefined],
])("the error %j offers %s", (error, offered) => {
  expect(offeredIn(error)).toBe(offered);
});

describe("in the sandbox", () => {
  let audited;
  beforeEach(async (context) => {
    need(context, onPath("bwrap"), "bubblewrap is not installed");
    audited ??= await argproofJson(["audit", "--", ...server("uses/demanding.js")]);
  });
  const baseOf = (tool, { run } = audited) => run.traces.find(({ sample }) => sample === `${tool}:base`);
  const findingOf = (name) =>
    audited.run.findings.find(({ tool, severity }) => tool === name && severity !== "note");

  test("lines of log are no actions: they are no write, and no sign that an answer took the handler further", () => {
    expect(baseOf("logs").effects).toMatchObject([
      { target: "GET https://api.example.invalid/items/name-1", status: 200 },
    ]);
    expect(findingOf("logs")).toMatchObject({ rule: "value-unescaped", severity: "warning" });
  });

  test.each([
    ["lists_kinds", { name: "name-1", kind: "shop.kind0" }],
    ["two_units", { from: "km", to: "km" }],
    ["asks_for_more", { until: "2030-01-15" }],
  ])("%s gets the base that its error asks for", (tool, sent) => {
    expect(JSON.parse(baseOf(tool).sent)).toEqual(sent);
  });

  test("a handler that never gets to its work is named, with the start of its error", () => {
    const detail = "Not a token. Its parts are:\n- shop.kind0\n- shop.kind1\n- shop.kind2 …";
    expect(audited.run.tools.filter(({ notices }) => notices)).toMatchObject([
      { name: "never_works", notices: [{ code: "handler-stalled", facts: { detail } }] },
    ]);
  });

  test("an ignored object is shown by a sample of its member", () => {
    expect(findingOf("drops_filter")).toMatchObject({
      rule: "field-ignored",
      path: "/query",
      replay: expect.stringContaining("replay drops_filter/query/owner:"),
    });
  });

  test("an example shows the handler's error", async () => {
    const file = join(scratch({ "run.json": audited.stdout }), "run.json");
    expect((await argproof(["report", file])).stdout).toMatch(/outcome +handled: Cannot convert argument/);
  });

  test("one call's file neither hides a check from the next, nor is missed by a tool that came first", async () => {
    const notes = await argproofJson(["audit", "--", ...server("sandbox/notes.js")]);
    expect(baseOf("read", notes).reply).toBe("success");
    expect(notes.run.findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(notes.run.tools.filter(({ inconclusive }) => inconclusive)).toEqual([]);
  });
});
