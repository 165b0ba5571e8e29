import type { Command } from "commander";
import { withJobs, withProfiles, withReport, withSource, withToolList } from "../options.js";
import { runAndReport } from "../run.js";

export function addLint(program: Command): void {
  const command = program.command("lint").description("check the schemas only, and send no tools/call");
  withReport(withProfiles(withToolList(withJobs(withSource(command))))).action((server, flags) =>
    runAndReport("lint", server, flags),
  );
}
