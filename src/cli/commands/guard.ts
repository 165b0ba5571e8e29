import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { type ProxyFlags, proxiedServerOf, serve, withProxiedServer } from "../proxy.js";
import { tell } from "../stderr.js";

const DEFAULT_CONTRACT = "argproof.yaml";

export function addGuard(program: Command): void {
  const command = program
    .command("guard")
    .description("sit between a real host and the server, and reject calls that break a tool's schema");
  withProxiedServer(command)
    .option(
      "--contract <file>",
      "take the policy from this contract (default: ./argproof.yaml, if there is one)",
    )
    .option("--evidence <file>", "append a record of each call, for `argproof report --evidence`")
    .action(async (words: string[], flags: ProxyFlags & { contract?: string; evidence?: string }) => {
      const target = proxiedServerOf(words, flags);
      const warn = (problem: string) => tell(`argproof: ${problem}`);
      const contract = flags.contract ?? (existsSync(DEFAULT_CONTRACT) ? DEFAULT_CONTRACT : undefined);
      const policies =
        contract === undefined ? undefined : (await import("../../contract/read.js")).readPolicies(contract);
      // A host picks the working folder, so say what was found in it.
      if (contract !== flags.contract) warn(`The policy is that of ${resolve(DEFAULT_CONTRACT)}.`);
      const { guard } = await import("../../proxy/guard.js");
      await serve(() => guard(target, { policies, evidence: flags.evidence, warn }));
    });
}
