import type { Command } from "commander";
import { withCalls, withProfiles, withReport, withSource } from "../options.js";
import { runAndReport } from "../run.js";

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .description("show what each tool's handler receives, without running it");
  withProfiles(withCalls(withSource(command))).option(
    "--update-baseline",
    "record this run as the contract's baseline",
  );
  withReport(command).action((server, flags) => runAndReport("audit", server, flags));
}
