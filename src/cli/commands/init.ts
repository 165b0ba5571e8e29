import type { Command } from "commander";
import { printable } from "../../common/printable.js";
import {
  commaList,
  type ReportFlags,
  repeated,
  type SourceFlags,
  withLanguage,
  withSource,
} from "../options.js";
import { auditOptions } from "../source.js";

export function addInit(program: Command): void {
  withSource(
    withLanguage(program.command("init")).description("draft argproof.yaml from what the server does today"),
  )
    .optionsGroup("Calls:")
    .option("--dry-run", "run no handler, not even in the sandbox")
    .option("--through <layers>", "the hosts and validators to try, and to write into the draft", commaList)
    .option("--install", "install an absent host into the cache")
    .option(
      "--live-generated <glob>",
      "run these tools' real handlers on generated samples (repeatable)",
      repeated,
    )
    .option("--sandbox-read <path>", "a path that a sandboxed server may read (repeatable)", repeated)
    .action(async (server: string[], { lang, ...flags }: SourceFlags & Pick<ReportFlags, "lang">) => {
      const { initContract } = await import("../../audit/init.js");
      for (const line of await initContract(auditOptions(server, flags), lang)) console.log(printable(line));
    });
}
