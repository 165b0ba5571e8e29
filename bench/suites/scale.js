import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mixedSamples, samplesFile, scratchFile, scratchPath, server } from "../audit/inputs.js";
import { cli, command, interleave, root } from "../measure.js";

const audit = (flags, target) => command([...cli, "audit", ...flags, "--", ...target], { exits: [0] });
const given = (count) => ["--samples", samplesFile(mixedSamples(count))];

export default async function* scale() {
  const pairs = {
    "tools (50 to 500, of 10 fields)": [
      audit([], server("sdk1", 50, 10)),
      audit([], server("sdk1", 500, 10)),
    ],
    "fields (100 to 1,000)": [audit([], server("sdk1", 1, 100)), audit([], server("sdk1", 1, 1000))],
    "samples (10,000 to 100,000)": [
      audit(given(10_000), server("sdk1")),
      audit(given(100_000), server("sdk1")),
    ],
  };
  for (const [what, [small, large]] of Object.entries(pairs)) {
    const times = await interleave({ small, large }, 3);
    yield {
      what: `ten times the ${what}: time`,
      ratio: times.large / times.small,
      atMost: 12,
      detail: `${Math.round(times.small)} ms to ${Math.round(times.large)} ms`,
    };
  }

  const peakFile = scratchPath("peak");
  const probe = scratchFile(
    "peak.cjs",
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peakFile)}, "" + process.resourceUsage().maxRSS));`,
  );
  await command(
    [
      cli[0],
      "--require",
      probe,
      cli[1],
      "audit",
      "--format",
      "json",
      ...given(100_000),
      "--",
      ...server("sdk1"),
    ],
    { exits: [0] },
  )();
  yield {
    what: "100,000 samples with a JSON report: peak MB",
    ratio: Number(readFileSync(peakFile, "utf8")) / 1024,
    atMost: 400,
  };

  const project = scratchPath("project");
  mkdirSync(project);
  const npm = (cwd, ...args) =>
    execFileSync("npm", [...args, "--silent"], { cwd, encoding: "utf8" })
      .trim()
      .split("\n")
      .at(-1);
  npm(project, "install", "--prefix", ".", npm(root, "pack", "--pack-destination", project));
  const modules = join(project, "node_modules");
  const bytes = readdirSync(modules, { recursive: true }).reduce(
    (sum, file) => sum + statSync(join(modules, file)).blocks * 512,
    0,
  );
  yield { what: "install from the tarball: MB on disk", ratio: bytes / 1e6, atMost: 9 };
}
