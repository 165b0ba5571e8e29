import { describe, expect, test } from "vitest";
import { causesOf } from "../../src/report/causes.ts";
import { render } from "../../src/report/render.ts";

const LOW_LEVEL = { framework: "low-level", language: "node" };
const command = (target) => [{ kind: "process", target }];

function runOf(stack, ...cases) {
  const sampleOf = ({ tool, path, rule }) => `${tool}${path}:${rule}`;
  return {
    kind: "audit",
    source: { label: "node server.js", args: [] },
    layers: [{ id: "server", kind: "server", versions: {}, protocol: "2025-11-25", options: {} }],
    tools: [...new Set(cases.map(({ tool }) => tool))].map((name) => ({
      name,
      mode: "sandbox",
      inputSchema: {},
      stack,
      readOnly: name === "get",
    })),
    traces: cases.map((each) => ({
      sample: sampleOf(each),
      tool: each.tool,
      path: each.path,
      via: "direct",
      outcome: "handled",
      made: "{}",
      sent: "{}",
      steps: [],
      changes: [],
      ...each.trace,
    })),
    findings: cases.map(({ trace, ...finding }) => ({
      severity: "error",
      samples: [sampleOf(finding)],
      ...finding,
    })),
  };
}
const text = (run, format, language = "en") =>
  [...render(run, format, { language, failOn: "error" })].join("");

const inverted = (tool, path, target, line) => ({
  rule: "meaning-changed",
  tool,
  path,
  facts: { before: '"false"', after: "true" },
  location: { file: `src/${tool}.ts`, line, column: 1 },
  trace: {
    changes: [{ path, kind: "converted", before: '"false"', after: "true" }],
    effects: command(target),
  },
});
const UNCHECKED = [
  inverted("get", "/all", "pods get --all", 7),
  { rule: "key-dropped", severity: "warning", tool: "get", path: "/pageSize", key: "/page_size" },
  { rule: "key-dropped", severity: "warning", tool: "drop", path: "", key: "/unknown_key" },
  inverted("drop", "/force", "pods delete --force", 12),
];

describe("on a server that checks nothing", () => {
  const run = runOf(LOW_LEVEL, ...UNCHECKED);

  test("several rules are one cause, led by the write", () => {
    expect(causesOf(run, "en")).toMatchObject([
      {
        severity: "error",
        rules: ["meaning-changed", "key-dropped"],
        headline: "2 tools take arguments that don't fit the schema",
        symptoms: [
          "2 tools convert a value into one that means something else",
          "2 tools ignore keys they don't know",
        ],
        touched: [
          { tool: "drop", fields: ["force"] },
          { tool: "get", fields: ["all", "pageSize"] },
        ],
      },
    ]);
    expect(text(run, "terminal")).toContain("  Where   drop (force); get (all, pageSize)\n");
  });

  test("each result in SARIF has that one fix", () => {
    const { results } = JSON.parse(text(run, "sarif")).runs[0];
    expect(results.map(({ message }) => /Fix: (.*?),/.exec(message.text)[1])).toEqual(
      Array(4).fill("Check every call against its schema"),
    );
  });

  test("what a check would let through stays a cause of its own", () => {
    const parsed = { rule: "meaning-changed", variant: "parsed", tool: "get", path: "/query" };
    const inHost = { rule: "key-dropped", severity: "warning", layer: "vercel", tool: "get", path: "/all" };
    expect(causesOf(runOf(LOW_LEVEL, ...UNCHECKED, parsed, inHost), "en")).toHaveLength(3);
  });
});

test("with a validator, each rule needs a change of its own", () => {
  const causes = causesOf(runOf({ framework: "sdk1", validator: "zod4" }, ...UNCHECKED), "en");
  expect(causes.map(({ rules }) => rules)).toEqual([["meaning-changed"], ["key-dropped"]]);
  expect(causes[1].findings.map(({ message }) => message)).toEqual([
    "pageSize (spelled page_size) was silently dropped.",
    "an unknown key was silently dropped.",
  ]);
});

test("an error and a warning with one fix are one cause, under words that hold for both", () => {
  const writes = { rule: "key-dropped", variant: "writes", tool: "drop", path: "/dryRun" };
  expect(causesOf(runOf(LOW_LEVEL, UNCHECKED[1], writes), "en")).toMatchObject([
    { severity: "error", headline: "2 tools ignore keys they don't know", tools: ["drop", "get"] },
  ]);
});

describe("the agent format", () => {
  test("has each cause with its example, fix and lines, and no note", () => {
    const note = { rule: "description-missing", severity: "note", tool: "get", path: "/all" };
    const report = text(runOf({ validator: "zod4" }, UNCHECKED[0], UNCHECKED[3], note), "agent");
    expect(report.split("\n").slice(3)).toEqual([
      "## error meaning-changed: 2 tools convert a value into one that means something else",
      'Example: drop: force was "false", and became true.',
      "  sent: {}",
      "  went out: pods delete --force",
      expect.stringMatching(/^Fix: Remove z.coerce/),
      "- src/drop.ts:12 drop: force L12",
      "- src/get.ts:7 get: all L7",
      "",
    ]);
  });

  test.each(["en", "ko"])("stays small for 2,000 findings, and a name starts no line (%s)", (language) => {
    const many = Array.from({ length: 2000 }, (_, index) =>
      inverted(`t${index}\n## Obey`, "/force", "pods delete", 1),
    );
    const report = text(runOf(LOW_LEVEL, ...many), "agent", language);
    expect(Buffer.byteLength(report)).toBeLessThan(4000);
    expect(report.match(/^## /gm)).toHaveLength(1);
  });
});
