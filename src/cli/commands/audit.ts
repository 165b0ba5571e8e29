import { type Command, Option } from "commander";
import { withCalls, withProfiles, withReport, withSource } from "../options.js";
import { runAndReport } from "../run.js";

export function addAudit(program: Command): void {
  const command = program
    .command("audit")
    .description("show what each tool's handler receives, in a dry run or a sandbox");
  withProfiles(withCalls(withSource(command))).option(
    "--update-baseline",
    "record this run as the contract's baseline",
  );
  // Known, so that its refusal can say which commands take it.
  command.addOption(new Option("--tools <file>").hideHelp());
  withReport(command).action((server, flags) => runAndReport("audit", server, flags));
}
