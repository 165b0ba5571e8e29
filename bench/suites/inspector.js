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
  const audit = (samples) =>
    command([...cli, "audit", "--samples", samplesFile(samples), "--", ...target], { exits: [0] });

  // It makes one call a run, and exits with 5 on an isError result.
  const sixRuns = SIX.map((sample) =>
    call(sample.tool, ["--tool-args-json", JSON.stringify(sample.arguments)], [0, 5]),
  );
  const small = await interleave(
    {
      argproof: audit(SIX),
      async inspector() {
        for (const run of sixRuns) await run();
      },
    },
    5,
  );
  yield {
    what: "six samples: argproof time / Inspector time",
    ratio: small.argproof / small.inspector,
    atMost: 0.1,
    detail: `${Math.round(small.argproof)} ms, ${Math.round(small.inspector)} ms`,
  };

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
  const times = await interleave(
    { few: audit(samples.slice(0, 7)), many: audit(samples), fewLoad: load(7), manyLoad: load(COUNT) },
    5,
  );
  const [ours, theirs] = [times.many - times.few, times.manyLoad - times.fewLoad].map(
    (ms) => (COUNT * 1000) / ms,
  );
  yield {
    what: "20,000 samples: argproof rate / Inspector load mode's",
    ratio: ours / theirs,
    atLeast: 2,
    detail: `${Math.round(ours)}/s, ${Math.round(theirs)}/s`,
  };
}
