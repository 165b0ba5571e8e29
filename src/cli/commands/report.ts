import type { Command } from "commander";
import { InputError } from "../../common/errors.js";
import type { Fleet } from "../../run/fleet.js";
import type { Run } from "../../run/types.js";
import { type ReportFlags, withIgnore, withReport } from "../options.js";

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("report on a saved run or a recording, in any format")
    .argument("<file>", "a run or fleet from --out FILE.json, or a recording")
    .option("--server <name>", "only this server of a fleet")
    .option("--evidence <file>", "a supplier's evidence log, to join to the run by sample id");
  withReport(withIgnore(command)).action(
    async (file: string, flags: ReportFlags & { evidence?: string; server?: string; ignore?: string[] }) => {
      const { checkOutputs, emit } = await import("../output.js");
      const { readStored } = await import("../../inputs/stored-run.js");
      const { readRecording } = await import("../../proxy/read-recording.js");
      const ignore = (await import("../../suppressions/ignore.js")).ignoring(flags.ignore);
      checkOutputs({ ...flags, file });
      const stored = readRecording(file) ?? readStored(file);
      const run = flags.server === undefined ? stored : runOfServer(stored, flags.server, file);
      if (run.kind === "fleet") {
        if (flags.evidence) throw new InputError("--evidence is for one server. Choose it with --server.");
        const servers = run.servers.map((each) => (each.run ? { ...each, run: ignore(each.run) } : each));
        return (await import("../fleet.js")).emitFleet({ ...run, servers }, flags);
      }
      if (flags.evidence === undefined) return emit(ignore(run), flags);
      const { joinEvidence } = await import("../../acceptance/supplier-evidence.js");
      return emit(ignore(joinEvidence(run, flags.evidence)), flags);
    },
  );
}

function runOfServer(stored: Run | Fleet, name: string, file: string): Run {
  if (stored.kind !== "fleet") throw new InputError(`--server chooses from a fleet, and ${file} is one run.`);
  const server = stored.servers.find((each) => each.name === name);
  if (server?.run) return server.run;
  const names = stored.servers.map((each) => JSON.stringify(each.name)).join(", ");
  throw new InputError(server?.error ?? `${file} has no server "${name}". It has ${names}.`);
}
