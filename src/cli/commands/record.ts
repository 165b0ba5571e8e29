import type { Command } from "commander";
import { type ProxyFlags, proxiedServerOf, serve, withProxiedServer } from "../proxy.js";
import { tell } from "../stderr.js";

export function addRecord(program: Command): void {
  const command = program
    .command("record")
    .description("sit between a real host and the server, and keep de-identified traces of the calls");
  withProxiedServer(command)
    .requiredOption("--out <file>", "the recording to append to; `argproof report` reads it")
    .option("--no-tap", "load nothing into the server; what handlers receive is then not seen")
    .action(async (words: string[], flags: ProxyFlags & { out: string; tap: boolean }) => {
      const target = proxiedServerOf(words, flags);
      const { record } = await import("../../proxy/record.js");
      const warn = (problem: string) => tell(`argproof: ${problem} Calls still pass through.`);
      await serve(() => record(target, { ...flags, warn }));
    });
}
