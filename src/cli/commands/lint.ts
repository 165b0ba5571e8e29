import type { Command } from "commander";
import {
  withJobs,
  withProfiles,
  withReport,
  withSource,
  withSuppressions,
  withToolList,
} from "../options.js";
import { runAndReport } from "../run.js";

export function addLint(program: Command): void {
  const command = program.command("lint").description("check the schemas only, and send no tools/call");
  withProfiles(withToolList(withJobs(withSource(command))));
  withReport(withSuppressions(command)).action((server, flags) => runAndReport("lint", server, flags));
}
