import type { Command } from "commander";
import { withCalls, withReport, withSource, withToolList } from "../options.js";
import { runAndReport } from "../run.js";

export function addReplay(program: Command): void {
  const command = program.command("replay").description("send one sample, and show every step");
  withCalls(withToolList(withSource(command.argument("<sample-id>", "as a report gives it"))));
  withReport(command).action((id: string, server, flags) =>
    runAndReport(flags.tools ? "compare" : "audit", server, { ...flags, sample: id.replace(/^ (?=-)/, "") }),
  );
}
