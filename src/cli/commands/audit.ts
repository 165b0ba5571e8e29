import { type Command, Option } from "commander";
import { withCalls, withJobs, withProfiles, withReport, withSource, withSuppressions } from "../options.js";
import { runAndReport } from "../run.js";

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .description("follow each tool's arguments to where they are used, in a sandbox");
  withProfiles(withCalls(withJobs(withSource(command)))).option(
    "--update-baseline",
    "record this run as the contract's baseline",
  );
  // Known, so that its refusal can say which commands take it.
  command.addOption(new Option("--tools <file>").hideHelp());
  withReport(withSuppressions(command)).action((server, flags) => runAndReport("audit", server, flags));
}
