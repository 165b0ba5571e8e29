import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mixedSamples, samplesFile, scratchFile, scratchPath, script, server } from "../audit/inputs.js";
import { cli, command, interleave, root } from "../measure.js";

const audit = (flags, target) => command([...cli, "audit", ...flags, "--", ...target], { exits: [0] });
const given = (count) => ["--samples", samplesFile(mixedSamples(count))];

async function tenTimes(what, [small, large], { rounds = 3, atMost } = {}) {
  const times = await interleave({ small, large }, rounds);
  return {
    what: `ten times the ${what}`,
    ratio: times.large / times.small,
    atMost,
    detail: `${Math.round(times.small)} ms to ${Math.round(times.large)} ms`,
  };
}

/** The bare client, with the samples that an audit generates for this server. */
async function bareWithGenerated(target) {
  await audit(["--plan", "--out", scratchPath("plan.json")], target)();
  const { traces } = JSON.parse(readFileSync(scratchPath("plan.json"), "utf8"));
  const samples = traces.map(({ tool, made = "{}" }) => ({ tool, arguments: JSON.parse(made) }));
  return command([...script("bare-client.js"), samplesFile(samples), ...target], { exits: [0] });
}

async function peakMegabytes(flags, target) {
  const file = scratchPath("peak");
  const probe = scratchFile(
    "peak.cjs",
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(file)}, "" + process.resourceUsage().maxRSS));`,
  );
  await command([
    cli[0],
    "--require",
    probe,
    cli[1],
    "audit",
    "--format",
    "json",
    ...flags,
    "--",
    ...target,
  ])();
  return Number(readFileSync(file, "utf8")) / 1024;
}

export default async function* scale() {
  const tools = [50, 500].map((count) => audit([], server("sdk1", count, 10)));
  yield await tenTimes("tools (50 to 500, of 10 fields)", tools, { atMost: 12 });

  const samples = [10_000, 100_000].map((count) => audit(given(count), server("sdk1")));
  yield await tenTimes("samples (10,000 to 100,000)", samples, { atMost: 12 });

  // The server's validator walks every field for every sample, which the bare client waits for too.
  const wide = [100, 1000].map((count) => server("sdk1", 1, count));
  const audits = wide.map((target) => audit([], target));
  yield await tenTimes("fields (100 to 1,000)", audits, { rounds: 1, atMost: 12 });
  const bare = [await bareWithGenerated(wide[0]), await bareWithGenerated(wide[1])];
  yield await tenTimes("fields, for the bare client with the same samples", bare, { rounds: 1 });

  for (const flags of [[], ["--dry-run"]]) {
    const ratio = await peakMegabytes([...flags, ...given(100_000)], server("sdk1"));
    yield { what: ["100,000 samples with a JSON report: peak MB", ...flags].join(", "), ratio, atMost: 400 };
  }
  const ratio = await peakMegabytes([], script("audit/long-reply-server.js"));
  yield { what: "replies of 10 MB each: peak MB", ratio };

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
