import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { argproof, argproofJson, root, scratch, server } from "../support/cli.js";
import { need, onPath } from "../support/needs.js";

beforeEach((context) => need(context, onPath("bwrap"), "bubblewrap is not installed"));

const audit = (file, ...flags) => argproofJson(["audit", ...flags, "--", ...server(`sandbox/${file}`)]);
const traceOf = (run, sample) => run.traces.find((trace) => trace.sample === sample);

describe("a careless server", () => {
  let audited;
  const careless = () => {
    audited ??= audit("careless.js");
    return audited;
  };
  const api = "https://api.example.invalid";

  test.for([
    ["remove/force:quoted-false", "error meaning-changed", "cluster delete kind-1 name-1 --force"],
    ["remove/force:quoted-true", "value-converted", "cluster delete kind-1 name-1 --force"],
    ["scale/replicas:missing", "error invalid-accepted", "cluster scale --replicas=undefined"],
    ["patch/page:missing", "error invalid-accepted", `PATCH ${api}/pages/undefined`],
    ["patch/page:object-for-string", "error meaning-changed", `PATCH ${api}/pages/[object%20Object]`],
    ["coerce/project:null", "error meaning-changed", `POST ${api}/projects/null`],
    ["search/limit:above-maximum", "error invalid-accepted", `POST ${api}/search`],
    ["search/tags:scalar-for-array", "error invalid-accepted", `POST ${api}/search`],
    ["clamp/limit:above-maximum", "error invalid-replaced", expect.stringContaining("limit=20&")],
    ["preview:base", "error default-differs", `POST ${api}/apply/name-1`],
    ["list:base", "error value-garbled", `GET ${api}/issues?owner=owner-1&label=undefined`],
    ["save/size:above-maximum", "error invalid-accepted", "write /tmp/settings.json"],
    ["save:unknown-key", "warning key-dropped", "write /tmp/settings.json"],
  ])("%s is %s", async ([sample, verdict, target]) => {
    const { run } = await careless();
    const findings = run.findings.filter(({ samples }) => samples.includes(sample));
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([
      expect.stringContaining(verdict),
    ]);
    expect(traceOf(run, sample).effects).toMatchObject([{ target }]);
  });

  test("a change read from an action is marked as inferred, and nothing is said to be received", async () => {
    const trace = traceOf((await careless()).run, "remove/force:quoted-false");
    expect([trace.outcome, trace.evidence, trace.received]).toEqual(["handled", "effect", undefined]);
    expect(trace.changes).toEqual([
      {
        path: "/force",
        kind: "converted",
        layer: "server",
        before: '"false"',
        after: "true",
        inferred: { sameAs: "remove/force:true" },
      },
    ]);
  });

  test("no credential is kept", async () => {
    const { run, stdout } = await careless();
    expect(traceOf(run, "login:base").effects).toMatchObject([
      {
        kind: "http",
        target: `POST ${api}/users/user-1?api_key=***`,
        body: '{"user":"user-1","client_secret":"***"}',
      },
    ]);
    expect(traceOf(run, "sync:base").effects[0].target).toBe(
      "mirror --token *** https://bot:***@example.invalid/name-1",
    );
    expect(stdout).not.toContain("-credential");
  });

  test("a replay shows the action, and the finding that needs its siblings", async () => {
    const { code, stdout } = await argproof([
      "replay",
      "remove/force:quoted-false",
      "--",
      ...server("sandbox/careless.js"),
    ]);
    expect(code).toBe(1);
    expect(stdout).toContain("cluster delete kind-1 name-1 --force");
    expect(stdout).toContain("meaning-changed");
  });
});

test("a careful server gets no error, whatever it does before it checks", async () => {
  const { run } = await audit("careful.js");
  // That tool's full check comes after an action that the sandbox refuses, so it may be warned of.
  const alarms = run.findings.filter(
    ({ severity, tool }) => severity === "error" || (severity === "warning" && tool !== "looksUp"),
  );
  expect(alarms.map(({ tool, rule, samples }) => [tool, rule, samples])).toEqual([]);
  const plain = run.traces.filter(({ tool }) => tool === "plain");
  expect(new Set(plain.map(({ valid, outcome, evidence }) => `${valid} ${outcome} ${evidence}`))).toEqual(
    new Set(["true handled effect", "false error response"]),
  );
});

test("validators give the same results with and without the observer", async () => {
  const [observed, plain] = await Promise.all([
    audit("validators.js"),
    audit("validators.js", "--live-generated", "*"),
  ]);
  const answers = ({ run }) => run.traces.map(({ sample, reply, detail }) => [sample, reply, detail]);
  expect(answers(observed)).toEqual(answers(plain));
  for (const { name } of observed.run.tools) {
    const { evidence, received } = traceOf(observed.run, `${name}:base`);
    expect([name, evidence, JSON.parse(received)]).toEqual([
      name,
      "validator",
      { title: "title-1", limit: 20 },
    ]);
    expect([name, traceOf(observed.run, `${name}/title:missing`).outcome]).toEqual([name, "rejected"]);
  }
});

test.for(["sdk1-low", "sdk1-low-zod"])("%s gives the recorded results", async (id) => {
  const truth = JSON.parse(readFileSync(join(root, "test/truth/servers.json"), "utf8"));
  const { results } = truth.servers.find((each) => each.id === id);
  const lines = truth.samples.map(
    ({ id, tool, argumentsText: text }) =>
      `{"id":"${id}","tool":"${tool}"${text === null ? "" : `,"arguments":${text}`}}`,
  );
  const samples = join(scratch({ "samples.jsonl": lines.join("\n") }), "samples.jsonl");
  const { run } = await argproofJson([
    "audit",
    "--samples",
    samples,
    "--",
    ...server("sandbox/recorded.js", id),
  ]);

  const seen = ({ outcome, evidence, received, effects }) => {
    if (outcome !== "handled") return { outcome, evidence };
    const { got = { $undefined: true } } = JSON.parse(effects[0].body);
    return { outcome, evidence, got, received: received && JSON.parse(received) };
  };
  const expected = ({ outcome, received: got }) => {
    if (outcome !== "handled") return { outcome: "rejected", evidence: "validator" };
    return id === "sdk1-low"
      ? { outcome, evidence: "effect", got }
      : { outcome, evidence: "validator", got, received: got };
  };
  expect(Object.fromEntries(run.traces.map((trace) => [trace.sample, seen(trace)]))).toEqual(
    Object.fromEntries(truth.samples.map((sample) => [sample.id, expected(results[sample.id])])),
  );
});
