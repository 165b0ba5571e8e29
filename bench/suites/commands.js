// The other commands, each against the least that it could cost.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { mixedSamples, SIX, samplesFile, scratchFile, scratchPath, script, server } from "../audit/inputs.js";
import { cli, command, interleave } from "../measure.js";

const argproof = (args, options) => command([...cli, ...args], options);

async function* against(floorName, floor, contenders, rounds, targets = {}) {
  const times = await interleave({ floor, ...contenders }, rounds);
  for (const name of Object.keys(contenders)) {
    yield {
      what: `${name} / ${floorName}`,
      ratio: times[name] / times.floor,
      atMost: targets[name],
      detail: `${Math.round(times[name])} ms, ${Math.round(times.floor)} ms`,
    };
  }
}

export default async function* commands() {
  const target = server("sdk1");
  const [six, many] = [samplesFile(SIX), samplesFile(mixedSamples(20_000))];
  const [smallRun, largeRun] = [scratchPath("small.json"), scratchPath("large.json")];
  await argproof(["audit", "--out", smallRun, "--", ...target])();
  await argproof(["audit", "--samples", many, "--out", largeRun, "--", ...target])();
  const schema = scratchFile(
    "limit.json",
    '{"type":"object","properties":{"limit":{"type":"integer","default":20}}}',
  );

  yield* against(
    "node -e 0",
    command([process.execPath, "-e", "0"]),
    {
      "--help": argproof(["--help"]),
      explain: argproof(["explain", "key-dropped"]),
      "report, small run": argproof(["report", smallRun]),
      "diff, small runs": argproof(["diff", smallRun, smallRun]),
      "compare --tools, three Ajv layers": argproof([
        "compare",
        "--tools",
        schema,
        "--through",
        "ajv,ajv:defaults,ajv:empty",
      ]),
      demo: argproof(["demo"]),
    },
    15,
    { "--help": 2 },
  );

  const cwd = scratchPath("contract");
  mkdirSync(cwd);
  const init = argproof(["init", "--", ...target], { cwd });
  yield* against(
    "bare client, six samples",
    command([...script("bare-client.js"), six, ...target]),
    {
      "audit, generated samples": argproof(["audit", "--", ...target]),
      lint: argproof(["lint", "--", ...target]),
      replay: argproof(["replay", "limit/limit:null", "--", ...target]),
      init() {
        rmSync(join(cwd, "argproof.yaml"), { force: true });
        return init();
      },
      "audit with a contract": argproof(["audit"], { cwd }),
    },
    9,
  );

  const formats = ["terminal", "json", "markdown", "junit", "sarif", "html"];
  yield* against(
    "JSON.parse of it",
    command([
      process.execPath,
      "-e",
      `JSON.parse(require("fs").readFileSync(${JSON.stringify(largeRun)}, "utf8"))`,
    ]),
    {
      ...Object.fromEntries(
        formats.map((format) => [
          `report, 20,000 traces, ${format}`,
          argproof(["report", largeRun, "--format", format]),
        ]),
      ),
      "diff, 20,000 traces": argproof(["diff", largeRun, largeRun]),
    },
    5,
  );
}
