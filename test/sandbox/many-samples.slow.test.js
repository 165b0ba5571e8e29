import { beforeEach, describe, expect, test } from "vitest";
import { argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

// Past 1,000 valid samples of a tool, each is run without being intercepted first.
describe.for([1, 1200])("behind %i other samples", (count) => {
  async function audit(...names) {
    const others = Array.from({ length: count }, (_, index) => `name ${index}`);
    const samples = [...others, ...names].map((name) => ({ tool: "open", arguments: { name } }));
    const cwd = scratch({ "samples.json": JSON.stringify(samples) });
    const args = ["audit", "--samples", "samples.json", "--", ...server("sandbox/ledger.js")];
    const { run } = await argproofJson(args, { cwd });
    const rejected = run.findings.filter(({ rule }) => rule === "valid-rejected");
    return { traces: run.traces.slice(count), rejected: rejected.flatMap(({ samples }) => samples) };
  }

  test("a sample is followed, and its default is the validator's", async () => {
    expect((await audit("new")).traces).toMatchObject([
      {
        outcome: "handled",
        evidence: "handler",
        received: '{"name":"new","size":1}',
        reply: "success",
        changes: [{ path: "/size", kind: "filled", stage: "validator" }],
      },
    ]);
  });

  test("a sample is rejected by the validator, but not by what earlier handlers did", async () => {
    const { traces, rejected } = await audit("reserved", "name 0");
    expect(traces.map(({ outcome }) => outcome)).toEqual(["rejected", "handled"]);
    expect(rejected).toEqual([`open:${count + 1}`]);
  });

  test("a handler that dies costs no sample its entry", async () => {
    expect((await audit("fatal", "later")).traces).toMatchObject([
      { outcome: "handled", received: '{"name":"fatal","size":1}', notice: { code: "not-followed:closed" } },
      { outcome: "handled", received: '{"name":"later","size":1}', reply: "success" },
    ]);
  });
});
