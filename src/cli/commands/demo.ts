import { relative } from "node:path";
import type { Command } from "commander";
import { shippedFile } from "../../files/shipped.js";
import { withReport } from "../options.js";
import { runAndReport } from "../run.js";

export function addDemo(program: Command): void {
  const command = program.command("demo").description("audit a small server that has a few common mistakes");
  withReport(command).action(async (flags) => {
    const file = shippedFile("demo-server.js");
    const shortest = [relative("", file), file].sort((a, b) => a.length - b.length)[0] as string;
    await runAndReport("audit", ["node", shortest], { ...flags, arguments: true, suppressions: false });
    // Its findings are the point, so they are no failure unless the user asks for that.
    if (command.getOptionValueSource("failOn") === "default") process.exitCode = 0;
  });
}
