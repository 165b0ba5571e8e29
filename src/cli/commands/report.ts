import type { Command } from "commander";
import { type ReportFlags, withReport } from "../options.js";

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("report on a saved run or a recording, in any format")
    .argument("<file>", "a run from --out FILE.json, or a recording");
  withReport(command).action(async (file: string, flags: ReportFlags) => {
    const { checkOutputs, emit } = await import("../output.js");
    const { readRun } = await import("../../files/run.js");
    checkOutputs({ ...flags, file });
    await emit(readRun(file), flags);
  });
}
