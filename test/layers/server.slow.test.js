import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { argproofJson, server } from "../support/cli.js";
import { findingsOf, project, samplesOf, sharedCache, traceOf } from "./support.js";

const WITH_INSTALL = { timeout: 600_000 };

function throughToServer(cwd, through, ...flags) {
  const command = server("layers/strict.js", join(cwd, "calls.txt"));
  const args = ["compare", "--through", through, "--install", "--timeout", "120", ...flags, "--", ...command];
  return argproofJson(args, { cwd, env: sharedCache });
}

test(
  "one trace runs from the model to the handler, and each change names its layer",
  WITH_INSTALL,
  async () => {
    const made = '{"query":"a","limit":null,"requestId":"r"}';
    const cwd = project({}, samplesOf("search", made));
    const { run } = await throughToServer(cwd, "mastra", "--samples", "samples.jsonl");
    expect(traceOf(run, made, "mastra")).toMatchObject({
      made,
      sent: '{"query":"a","requestId":"r"}',
      received: '{"query":"a","limit":20,"requestId":"r"}',
      outcome: "handled",
      evidence: "handler",
      changes: [
        { path: "/limit", kind: "dropped", layer: "mastra", before: "null" },
        { path: "/limit", kind: "filled", layer: "server", after: "20" },
      ],
    });
    expect(findingsOf(run, "rejection-overwritten")).toMatchObject([
      {
        layer: "mastra",
        path: "/limit",
        message: "What the server rejects passes, because mastra drops limit (null).",
      },
    ]);
    expect(existsSync(join(cwd, "calls.txt"))).toBe(false);
  },
);

test("a strict server gets no warning through layers that only reject or pass on", WITH_INSTALL, async () => {
  const { run, code } = await throughToServer(project({}), "ajv,sdk1,sdk2,vercel,langchain,anthropic,genai");
  expect(
    run.traces.filter(({ via, evidence }) => via === "vercel" && evidence === "handler").length,
  ).toBeGreaterThan(5);
  expect(run.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(code).toBe(0);
});

test(
  "a live handler runs once for each distinct call, however many layers make it",
  WITH_INSTALL,
  async () => {
    const cwd = project({}, samplesOf("search", '{"query":"a"}', '{"query":"b","limit":"7"}'));
    const flags = ["--samples", "samples.jsonl", "--live", "search"];
    await throughToServer(cwd, "ajv,ajv:coerce,ajv:coerce+strip,sdk1", ...flags);
    expect(readFileSync(join(cwd, "calls.txt"), "utf8")).toBe("a 20\nb 7\n");
  },
);

test("a generated sample stays generated behind a layer, so --live doesn't run it", async () => {
  const cwd = project({});
  const { run } = await throughToServer(cwd, "ajv:coerce+defaults", "--live", "search");
  expect(run.traces.some(({ changes }) => changes.some(({ cause }) => cause === "coerceTypes"))).toBe(true);
  expect(existsSync(join(cwd, "calls.txt"))).toBe(false);
});
