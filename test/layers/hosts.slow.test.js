import { describe, expect, test } from "vitest";
import { argproof, scratch } from "../support/cli.js";
import { compare, FROM_FILES, findingsOf, project, samplesOf, sharedCache, truth } from "./support.js";

/** The first run on a machine installs the host. */
const WITH_INSTALL = { timeout: 600_000 };

const OUTCOMES = {
  unchanged: "handled",
  changed: "handled",
  rejected: "rejected",
  dropped: "rejected",
  threw: "error",
  "not-expressible": "skipped",
};

/** A fresh install takes the newest of what a host itself depends on. */
function pinned(host, packages) {
  const floats = (name) => /^zod$|\/(sdk|client)$/.test(name) && !/^(sdk|anthropic|genai)/.test(host);
  const entries = Object.entries(packages);
  return Object.fromEntries(
    entries.map(([name, version]) => [name, floats(name) ? expect.any(String) : version]),
  );
}

describe.concurrent("real hosts do what was recorded of them", WITH_INSTALL, () => {
  test.for(Object.entries(truth.hosts))("%s", async ([name, recorded], { expect }) => {
    const { run } = await compare(project(truth.tools, truth.samples), name, "--timeout", "120");
    const cell = ({ outcome, sent, detail = "" }) => ({
      outcome,
      sent,
      silent: detail.includes("dropped the call"),
    });
    const expected = Object.entries(recorded.results).map(([id, { outcome, wire }]) => [
      id,
      { outcome: OUTCOMES[outcome], sent: wire, silent: outcome === "dropped" },
    ]);
    expect(Object.fromEntries(run.traces.map((trace) => [trace.sample, cell(trace)]))).toEqual(
      Object.fromEntries(expected),
    );
    expect(run.layers).toMatchObject([
      { id: name, kind: "host", protocol: recorded.protocol, versions: pinned(name, recorded.packages) },
    ]);
    expect(run.layers[0].shownSchemas).toEqual(recorded.shown);
    expect(run.tools.filter((tool) => tool.inconclusive)).toEqual([]);
  });
});

test(
  "the report says that Mastra's MCP package filled limit at 1.0.0, and doesn't at 2.11.0",
  WITH_INSTALL,
  async () => {
    const cwd = project({ search: truth.tools.limit_optional });
    const args = [
      "compare",
      "--tools",
      "tools.json",
      "--through",
      "mastra@1.0.0,mastra@2.11.0",
      "--timeout",
      "120",
    ];
    const { stdout } = await argproof(args, { cwd, env: sharedCache });
    expect(stdout.replace(/\s+/g, " ")).toContain(
      "mastra@1.0.0 fills limit with 20, and mastra@2.11.0 doesn't.",
    );
  },
);

test("a strict host that undoes the null it asked for overwrites nothing", WITH_INSTALL, async () => {
  const cwd = project({ search: truth.tools.limit_optional }, samplesOf("search", '{"limit":null}'));
  const { run } = await compare(cwd, "ajv,openai-agents:strict,mastra", "--timeout", "120");
  expect(findingsOf(run, "rejection-overwritten").map(({ layer }) => layer)).toEqual(["mastra"]);
  expect(findingsOf(run, "schema-rewritten")).toMatchObject([
    { layer: "openai-agents:strict", path: "/limit", variant: "required" },
  ]);
});

test("an absent host gets the command that installs it", async () => {
  const cwd = project({ search: truth.tools.limit_optional }, samplesOf("search", "{}"));
  const env = { ARGPROOF_CACHE: scratch() };
  const { code, stderr } = await argproof(["compare", ...FROM_FILES, "--through", "vercel"], { cwd, env });
  expect(stderr).toContain("--install");
  expect(stderr).toContain("npm install --save-dev ai @ai-sdk/mcp @ai-sdk/openai");
  expect(code).toBe(2);
});

test("tool names that a host rewrites are still told apart", WITH_INSTALL, async () => {
  const names = ["get-item", "get_item", "files.read", "검색"];
  const tools = Object.fromEntries(names.map((name) => [name, truth.tools.limit_optional]));
  const samples = names.map((tool, limit) => ({
    id: tool,
    tool,
    text: JSON.stringify({ limit: limit + 1 }),
  }));
  const { run } = await compare(project(tools, samples), "openai-agents,mastra", "--timeout", "120");
  expect(run.traces.map(({ sent }) => sent)).toEqual([...samples, ...samples].map(({ text }) => text));
});
