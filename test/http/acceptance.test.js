import { expect, test } from "vitest";
import { stringify } from "yaml";
import { argproofJson, scratch } from "../support/cli.js";
import { scripted } from "./support.js";

const inputSchema = { type: "object", properties: { n: { type: "integer", maximum: 5 } }, required: ["n"] };
const policy = { onMissing: "keep", onNull: "keep", onEmptyString: "keep", onQuoted: "keep" };

/** Audits a remote server that answers a bad `n` with `complaint`, and a good one with success unless it `isDown`. */
async function rowsOf(flags, { complaint = "n must be an integer up to 5", isDown = false } = {}) {
  const { url } = await scripted(({ message: { id, method, params } }, response) => {
    const n = params?.arguments?.n;
    const isError = isDown || !(Number.isInteger(n) && n <= 5);
    const results = {
      "tools/list": { tools: [{ name: "page", inputSchema }] },
      "tools/call": { content: [{ type: "text", text: isError ? complaint : "ok" }], isError },
    };
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ id, result: results[method] ?? {} }));
  });
  const cwd = scratch({ "argproof.yaml": stringify({ version: 1, server: { url }, policy }) });
  return (await argproofJson(["audit", ...flags], { cwd })).run.acceptance;
}

const LIVE = ["--live-generated", "page"];

test("with no call, each row names the flags and samples that it needs", async () => {
  const [, correction, validation, entry] = await rowsOf([]);
  expect(validation).toMatchObject({
    status: "not-checked",
    code: "row-needs-live",
    facts: { flags: "--live-generated page" },
  });
  expect(validation.samples).toContain("page/n:missing");
  expect([correction.code, entry.code]).toEqual(["row-needs-live-and-log", "row-needs-live-and-log"]);
});

test("row 3 rests on replies only where a validation error stands beside a valid sibling's success", async () => {
  const [validating, throwing, down] = await Promise.all([
    rowsOf(LIVE),
    rowsOf(LIVE, { complaint: "TypeError: Cannot read properties of undefined (reading 'n')" }),
    rowsOf(LIVE, { isDown: true }),
  ]);
  expect(validating[2]).toMatchObject({ status: "passed", code: "validation-by-replies" });
  expect([validating[3], throwing[2], down[2]].map(({ status }) => status)).toEqual(
    Array(3).fill("not-checked"),
  );
});
