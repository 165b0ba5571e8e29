import { type Command, Option } from "commander";
import { InputError } from "../../common/errors.js";
import { EXIT_CODES } from "../../run/verdict.js";
import { type ReportFlags, withLanguage } from "../options.js";

const FORMATS = ["terminal", "json", "markdown"] as const;

interface DiffFlags extends Pick<ReportFlags, "lang" | "verbose"> {
  format: (typeof FORMATS)[number];
  ignoreVersions?: boolean;
}

export function addDiff(program: Command): void {
  withLanguage(program.command("diff"))
    .description("compare two runs, such as before and after a change of SDK or schema")
    .argument("<before>", "a run or fleet, as saved with --out FILE.json")
    .argument("<after>", "the run to compare with it")
    .addOption(new Option("--format <format>", "what goes to stdout").choices(FORMATS).default("terminal"))
    .option("--ignore-versions", "list changed versions and options, but don't exit 1 for them")
    .option("--verbose", "list every sample that changed")
    .action(async (before: string, after: string, flags: DiffFlags) => {
      const { print, reportOptions } = await import("../output.js");
      const { format, ...shown } = flags;
      const [older, newer] = [await comparableRun(before), await comparableRun(after)];
      if (older.kind === "fleet" && newer.kind === "fleet") {
        const diff = (await import("../../fleet/diff-fleets.js")).diffFleets(older, newer, flags);
        const { FLEET_DIFF_RENDERERS } = await import("../../report/fleet/diff.js");
        await print(FLEET_DIFF_RENDERERS[format](diff, reportOptions(shown)));
        process.exitCode = EXIT_CODES[diff.verdict];
        return;
      }
      if (older.kind === "fleet" || newer.kind === "fleet") {
        throw new InputError(
          "One file is a fleet, and the other one run. To take a run out of a fleet: argproof report FILE --server NAME --out run.json",
        );
      }
      const diff = (await import("../../acceptance/diff.js")).diffRuns(older, newer, flags);
      const { DIFF_RENDERERS } = await import("../../report/diff.js");
      await print(DIFF_RENDERERS[format](diff, reportOptions(shown)));
      process.exitCode = EXIT_CODES[diff.verdict];
    });
}

async function comparableRun(path: string) {
  const { isRecording } = await import("../../proxy/read-recording.js");
  const { readStored } = await import("../../inputs/stored-run.js");
  const run = isRecording(path) ? undefined : readStored(path);
  if (run !== undefined && run.kind !== "recording") return run;
  throw new InputError(
    `${path} is a recording, whose calls can't be matched with another's. Compare two runs of argproof audit.`,
  );
}
