import type { Command } from "commander";
import { serve, type TargetFlags, targetOf, withTarget } from "../proxy.js";
import { tell } from "../stderr.js";

export function addRecord(program: Command): void {
  const command = program
    .command("record")
    .description("sit between a real host and the server, and keep de-identified traces of the calls");
  withTarget(command)
    .requiredOption("--out <file>", "the recording to append to; `argproof report` reads it")
    .option("--no-tap", "load nothing into the server; what handlers receive is then not seen")
    .action(async (words: string[], flags: TargetFlags & { out: string; tap: boolean }) => {
      const target = targetOf(words, flags);
      const { record } = await import("../../proxy/record.js");
      const warn = (problem: string) => tell(`argproof: ${problem} Calls still pass through.`);
      await serve(() => record(target, { ...flags, warn }));
    });
}
