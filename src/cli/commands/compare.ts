import type { Command } from "commander";
import {
  withCalls,
  withProfiles,
  withReport,
  withSource,
  withSuppressions,
  withToolList,
} from "../options.js";
import { runAndReport } from "../run.js";

export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("send the same samples through several validators and hosts");
  withProfiles(withCalls(withToolList(withSource(command))));
  withReport(withSuppressions(command)).action((server, flags) => runAndReport("compare", server, flags));
}
