// Against the MCP Inspector's CLI, which is installed into .cache on the first run.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { mixedSamples, SIX, samplesFile, scratchFile, scratchPath, server } from "../audit/inputs.js";
import { cli, command, interleave, root } from "../measure.js";

const PACKAGE = "@modelcontextprotocol/inspector";
const VERSION = "2.19.0";
const folder = join(root, `.cache/inspector-${VERSION}`);
const launcher = join(folder, "node_modules", PACKAGE, "clients/launcher/build/index.js");
const COUNT = 20_000;

export default async function* inspector() {
  if (!existsSync(launcher)) {
    execFileSync("npm", ["install", "--ignore-scripts", "--prefix", folder, `${PACKAGE}@${VERSION}`], {
      stdio: "ignore",
    });
  }
  const target = server("sdk1");
  const env = { PATH: process.env.PATH, HOME: scratchPath("home"), DO_NOT_TRACK: "1" };
  const call = (tool, flags, exits) =>
    command(
      [
        process.execPath,
        launcher,
        "--cli",
        ...target,
        "--method",
        "tools/call",
        "--tool-name",
        tool,
        ...flags,
      ],
      { env, exits },
    );
  const audit = (samples, ...flags) =>
    command([...cli, "audit", ...flags, "--samples", samplesFile(samples), "--", ...target], { exits: [0] });

  // It makes one call a run, and exits with 5 on an isError result.
  const sixRuns = SIX.map((sample) =>
    call(sample.tool, ["--tool-args-json", JSON.stringify(sample.arguments)], [0, 5]),
  );
  const small = await interleave(
    {
      argproof: audit(SIX),
      dryRun: audit(SIX, "--dry-run"),
      async inspector() {
        for (const run of sixRuns) await run();
      },
    },
    5,
  );
  for (const [name, ms] of [
    ["default audit", small.argproof],
    ["dry run", small.dryRun],
  ]) {
    yield {
      what: `six samples: ${name}'s time / Inspector's`,
      ratio: ms / small.inspector,
      atMost: 0.5,
      detail: `${Math.round(ms)} ms, ${Math.round(small.inspector)} ms`,
    };
  }

  // Load mode calls one tool, so both get the samples of one.
  const samples = mixedSamples(COUNT * 2)
    .filter(({ tool }) => tool === "create_event")
    .slice(0, COUNT);
  const rows = scratchFile(
    "rows.jsonl",
    samples.map((sample) => JSON.stringify(sample.arguments)).join("\n"),
  );
  const load = (count) =>
    call(
      "create_event",
      [
        "--load",
        "--load-args-file",
        rows,
        "--load-concurrency",
        "64",
        "--load-requests",
        `${count}`,
        "--load-duration",
        "600",
      ],
      [0, 5],
    );
  const [few, many] = [samples.slice(0, 7), samples];
  const times = await interleave(
    {
      "few in a default audit": audit(few),
      "many in a default audit": audit(many),
      "few in a dry run": audit(few, "--dry-run"),
      "many in a dry run": audit(many, "--dry-run"),
      "few in load mode": load(few.length),
      "many in load mode": load(COUNT),
    },
    5,
  );
  const rate = (name) => (COUNT * 1000) / (times[`many in ${name}`] - times[`few in ${name}`]);
  for (const name of ["a default audit", "a dry run"]) {
    yield {
      what: `20,000 samples: rate of ${name} / Inspector load mode's`,
      ratio: rate(name) / rate("load mode"),
      atLeast: 2,
      detail: `${Math.round(rate(name))}/s, ${Math.round(rate("load mode"))}/s`,
    };
  }
}
