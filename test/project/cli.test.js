import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproof, scratch, server } from "../support/cli.js";

const plain = server("node/plain.js");

test("--plan after the server's command is refused where handlers would run", async () => {
  const MARKER = join(scratch(), "marker");
  const { code, stderr } = await argproof(["audit", "--live-generated", "*", "--", ...plain, "--plan"], {
    env: { MARKER },
  });
  expect([code, existsSync(MARKER)]).toEqual([2, false]);
  expect(stderr).toContain("Put it before --");
});

test("another of argproof's flags there is pointed out", async () => {
  const { code, stderr } = await argproof(["audit", "--", ...plain, "--out", "report.html"]);
  expect([code, stderr]).toEqual([0, "argproof: --out comes after --, so it goes to the server.\n"]);
});

test.each([
  [
    ["audit", "--env", "KEY=secret-value", "--", ...plain],
    /^argproof: --env takes the name[^\n]*NAME=value argproof …\n$/,
  ],
  [["audit", "--tools", "tools.json"], /lint or compare/],
  [["report", "report.html"], /report\.html is not a run\. Save one with --out FILE\.json/],
])("%j gets a hint", async (args, hint) => {
  const cwd = scratch({ "report.html": "<!doctype html>" });
  expect(await argproof(args, { cwd })).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(hint) });
});
