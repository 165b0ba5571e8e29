import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../http/port.js";
import { argproofJson, root, scratch } from "../support/cli.js";
import { marked, needPython, python, pythonServer } from "./support.js";

needPython();

const truth = JSON.parse(readFileSync(join(root, "test/truth/servers.json"), "utf8"));

const sampleLine = ({ id, tool, argumentsText }) =>
  `{"id":"${id}","tool":"${tool}"${argumentsText === null ? "" : `,"arguments":${argumentsText}`}}\n`;

/** The recording writes a Python float as {"$float": …}. */
const asRecorded = (text) =>
  JSON.parse(text, (_, value) => (value?.$argproof === "float" ? { $float: value.value } : value));

test.for([
  ["py-mcp-fastmcp", "stdio", { validate_input: false }],
  ["py-mcp-low", "stdio", { validate_input: true }],
  ["py-fastmcp", "stdio", { strict_input_validation: false }],
  ["py-fastmcp-strict", "stdio", { strict_input_validation: true }],
  ["py-mcp-fastmcp", "http", { validate_input: false }],
  ["py-mcp-per-request", "http", { validate_input: false }, "py-mcp-fastmcp"],
  ["py-fastmcp", "http", { strict_input_validation: false }],
])(
  "%s over %s gives the recorded results, and runs no handler",
  async ([setup, transport, options, id = setup]) => {
    const recorded = truth.servers.find((each) => each.id === id);
    const { env, ran } = marked();
    const cwd = scratch({ "samples.jsonl": truth.samples.map(sampleLine).join("") });
    const port = await freePort();
    const source =
      transport === "http"
        ? [
            "--url",
            `http://127.0.0.1:${port}/mcp`,
            "--",
            ...pythonServer("reference.py", setup, String(port)),
          ]
        : ["--", ...pythonServer("reference.py", setup)];
    const { run } = await argproofJson(["audit", "--dry-run", "--samples", "samples.jsonl", ...source], {
      cwd,
      env,
    });

    const expected = Object.entries(recorded.results).map(([sample, { outcome, received }]) => [
      sample,
      outcome === "handled" ? received : "rejected",
    ]);
    const seen = run.traces.map(({ sample, outcome, received }) => [
      sample,
      outcome === "handled" ? asRecorded(received) : outcome,
    ]);
    expect(Object.fromEntries(seen)).toEqual(Object.fromEntries(expected));
    expect(run.tools.map((tool) => tool.mode)).toEqual(["dry-run", "dry-run"]);
    expect(ran()).toEqual([]);
    expect(run.layers[0].options).toEqual(options);
    expect(Object.keys(run.layers[0].versions).sort()).toEqual(Object.keys(recorded.versions).sort());
  },
);

test.for(["official", "standalone"])(
  "no valid value counts as changed by its Python type, in %s FastMCP",
  async (setup) => {
    const { env, ran } = marked();
    const { run } = await argproofJson(
      ["audit", "--dry-run", "--", ...pythonServer("rich_types.py", setup)],
      { env },
    );
    const handled = run.traces.filter((trace) => trace.valid && trace.outcome === "handled");
    expect(new Set(handled.map((trace) => trace.tool))).toEqual(
      new Set(["model", "scalars", "containers", "aliased"]),
    );
    const isExpected = ({ kind }) => ["filled", "dropped", "rounded"].includes(kind);
    expect(handled.flatMap((trace) => trace.changes).filter((change) => !isExpected(change))).toEqual([]);
    expect(ran()).toEqual([]);
  },
);

test.for([
  [
    "python -I, which loads no tap",
    [
      python,
      "-I",
      "-c",
      "import sys, runpy; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module('reference')",
      join(root, "test/servers/python"),
      "py-mcp-fastmcp",
    ],
  ],
  ["an SDK that lacks a seam", pythonServer("traps.py", "seam-missing")],
  ["a stream that user code reads first", pythonServer("traps.py", "pumped-stream")],
  ["a patched server", pythonServer("traps.py", "low-level-patched")],
])("%s gets no dry run, and leaves no mark", async ([, command]) => {
  const { env, ran } = marked();
  const { run } = await argproofJson(["audit", "--dry-run", "--", ...command], { env });
  for (const tool of run.tools) expect(["sandbox", "skipped"]).toContain(tool.mode);
  expect(run.tools).not.toEqual([]);
  expect(ran()).toEqual([]);
});
