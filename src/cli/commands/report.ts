import type { Command } from "commander";
import { type ReportFlags, withReport } from "../options.js";

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("report on a saved run or a recording, in any format")
    .argument("<file>", "a run from --out FILE.json, or a recording")
    .option("--evidence <file>", "a supplier's evidence log, to join to the run by sample id");
  withReport(command).action(async (file: string, flags: ReportFlags & { evidence?: string }) => {
    const { checkOutputs, emit } = await import("../output.js");
    const { readRun } = await import("../../inputs/stored-run.js");
    const { readRecording } = await import("../../proxy/read-recording.js");
    checkOutputs({ ...flags, file });
    const run = readRecording(file) ?? readRun(file);
    if (flags.evidence === undefined) return emit(run, flags);
    const { joinEvidence } = await import("../../acceptance/supplier-evidence.js");
    return emit(joinEvidence(run, flags.evidence), flags);
  });
}
