import { constants } from "node:os";
import type { Command } from "commander";
import { tell } from "../stderr.js";

export function addRecord(program: Command): void {
  program
    .command("record")
    .description("sit between a real host and the server, and keep de-identified traces of the calls")
    .argument("<command...>", "the server's command, after --")
    .requiredOption("--out <file>", "the recording to append to; `argproof report` reads it")
    .option("--no-tap", "load nothing into the server; what handlers receive is then not seen")
    .action(async (command: string[], flags: { out: string; tap: boolean }) => {
      const { record } = await import("../../proxy/record.js");
      const warn = (problem: string) => tell(`argproof: ${problem} Calls still pass through.`);
      // A host that has closed our stderr must not end the session.
      process.stderr.on("error", () => {});
      const { code, signal } = await record(command, { ...flags, warn });
      if (signal) process.kill(process.pid, signal);
      // The host may keep stdin open, and Node ignores some signals.
      process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1));
    });
}
