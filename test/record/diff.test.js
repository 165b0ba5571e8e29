import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { argproof, scratch, server } from "../support/cli.js";

const cwd = scratch({ "calls.jsonl": '{"argproofRecording":1}\n', "other.json": "{}" });
const diff = (...args) => argproof(["diff", ...args], { cwd });

async function diffJson(...args) {
  const { code, stdout } = await diff(...args, "--format", "json");
  return { code, ...JSON.parse(stdout) };
}

/** Saves a copy of old.json after `edit`. */
function edited(name, edit) {
  const run = JSON.parse(readFileSync(join(cwd, "old.json"), "utf8"));
  edit(run, run.traces.find(({ sample }) => sample === "search/limit:missing") ?? run.traces[0]);
  writeFileSync(join(cwd, name), JSON.stringify(run));
  return name;
}

beforeAll(async () => {
  for (const name of ["old", "again", "new"]) {
    await argproof(["audit", "--out", `${name}.json`, "--", ...server("record/release.js", name)], { cwd });
  }
}, 60_000);

test("two runs of one server are the same, though a default is dynamic", async () => {
  const { code, stdout } = await diff("old.json", "again.json");
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Same {2}0 of \d\d compared samples changed\n$/),
  ]);
});

test("names the samples whose verdict or final arguments changed", async () => {
  const { code, samples, tools } = await diffJson("old.json", "new.json");
  const of = (id) => samples.find(({ sample }) => sample === id);
  expect(code).toBe(1);
  expect(of("search/limit:quoted-number")).toMatchObject({
    change: "verdict",
    before: { outcome: "rejected" },
    after: { outcome: "handled", correctedBy: ["server"] },
  });
  expect(of("search/limit:missing")).toMatchObject({
    change: "arguments",
    before: { received: '{"limit":20}' },
    after: { received: '{"limit":10}' },
  });
  // It was 50 and is 100, and each arrived as it was sent.
  expect(of("search/limit:max")).toBeUndefined();
  expect(tools).toMatchObject([
    {
      tool: "search",
      change: "schema",
      impact: "breaking",
      paths: ["/properties/limit/default", "/properties/limit/maximum"],
    },
    { tool: "ping", change: "added" },
  ]);
});

test("in the terminal, in Markdown and in Korean", async () => {
  expect((await diff("old.json", "new.json")).stdout).toMatch(
    /before +handled \{"limit":20\} \(corrected by the validator\)\n +after +handled \{"limit":10\}/,
  );
  expect((await diff("old.json", "new.json", "--format", "markdown")).stdout).toContain(
    "| `search/limit:quoted-number` | `rejected` | `handled ",
  );
  expect((await diff("old.json", "new.json", "--lang", "ko")).stdout).toContain("최종 인자가 바뀜");
});

test("names a change of the correcting layer", async () => {
  const moved = edited("moved.json", (_, trace) => Object.assign(trace.changes[0], { layer: "gateway" }));
  expect(await diffJson("old.json", moved)).toMatchObject({
    code: 1,
    samples: [{ change: "corrector", after: { correctedBy: ["gateway"] } }],
  });
});

test("a version alone is a difference, unless versions are ignored", async () => {
  const bumped = edited("bumped.json", ({ layers }) => Object.assign(layers[0].versions, { zod: "9.0.0" }));
  const layers = [{ layer: "server", kind: "version", name: "zod", after: "9.0.0" }];
  expect(await diffJson("old.json", bumped)).toMatchObject({ code: 1, layers, samples: [] });
  expect(await diffJson("old.json", bumped, "--ignore-versions")).toMatchObject({ code: 0, layers });
});

test("a host at two pinned versions is one layer", async () => {
  const through = (version) =>
    edited(`${version}.json`, ({ layers }, trace) => {
      trace.via = `mastra@${version}`;
      layers.push({
        id: trace.via,
        kind: "host",
        versions: { mastra: version },
        protocol: "unknown",
        options: {},
      });
    });
  expect(await diffJson(through("1.0.0"), through("2.0.0"))).toMatchObject({
    layers: [{ layer: "mastra", before: "1.0.0", after: "2.0.0" }],
    samples: [],
  });
});

test("what one run did not see is not called the same", async () => {
  const blind = edited("blind.json", (_, trace) =>
    Object.assign(trace, { received: undefined, evidence: "response" }),
  );
  expect(await diffJson("old.json", blind)).toMatchObject({ code: 3, samples: [{ change: "unseen" }] });
});

test("a sample that only a deeper mode makes is no difference", async () => {
  const lacking = (mode) =>
    edited(`${mode}.json`, (run, trace) => {
      run.traces = run.traces.filter((each) => each !== trace);
      for (const tool of run.tools) tool.mode = mode ?? tool.mode;
    });
  expect(await diffJson("old.json", lacking("live"))).toMatchObject({
    code: 3,
    samples: [{ change: "unseen" }],
  });
  expect(await diffJson("old.json", lacking())).toMatchObject({ code: 1, samples: [{ change: "removed" }] });
});

test.each([
  ["calls.jsonl", "is a recording"],
  ["other.json", "other.json"],
  ["absent.json", "there is no such file"],
])("%s is refused", async (file, message) => {
  const { code, stderr } = await diff("old.json", file);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
