import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { argproofJson, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

const command = server("sandbox/without-sdk.js");
const verdictsOn = ({ findings }, sample) =>
  findings
    .filter(({ samples }) => samples.includes(sample))
    .map(({ severity, rule }) => `${severity} ${rule}`);

test("a server with no SDK is observed, whichever way its data goes out", async () => {
  const { run } = await argproofJson(["audit", "--", ...command]);
  const seen = (tool) => {
    const sample = `${tool}/name:missing`;
    return [verdictsOn(run, sample), run.traces.find((trace) => trace.sample === sample).effects];
  };
  const accepted = (effect) => [["error invalid-accepted"], [expect.objectContaining(effect)]];
  const body = "drop undefined";
  expect(seen("runs")).toEqual(accepted({ kind: "process", target: "cluster delete undefined" }));
  expect(seen("pipes")).toEqual(accepted({ kind: "process", target: "database", body }));
  expect(seen("streams")).toEqual(
    accepted({ kind: "file", target: "write /tmp/streamed", body: "…undefined" }),
  );
  expect(seen("opens")).toEqual(accepted({ kind: "file", target: "write /tmp/opened", body: "…undefined" }));
  // A line in a log does not show that the call was accepted.
  expect(seen("logs")).toEqual([["warning invalid-succeeded"], undefined]);
});

test("a loop that serves calls in turn gives no call the actions of another", async () => {
  const calls = ["first", "second", "third"].map((name) => ({ tool: "runs", arguments: { name } }));
  const samples = join(scratch({ "samples.json": JSON.stringify(calls) }), "samples.json");
  const { run } = await argproofJson(["audit", "--samples", samples, "--", ...command, "in-turn"]);
  expect(run.traces[0].effects).toMatchObject([{ kind: "process", target: "cluster delete first" }]);
  for (const { sent, effects = [] } of run.traces) {
    for (const { target } of effects) expect(target).toBe(`cluster delete ${JSON.parse(sent).name}`);
  }
});

test("a shell script starts its server inside, from wherever that lies", async () => {
  const folder = scratch({ start: `#!/bin/sh\nexec "${command[0]}" "${command[1]}"\n` });
  chmodSync(join(folder, "start"), 0o755);
  const { run } = await argproofJson(["audit", "--tool", "runs", "--", "./start"], { cwd: folder });
  expect(run.traces[0]).toMatchObject({ sample: "runs:base", evidence: "effect" });
});
