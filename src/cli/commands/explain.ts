import type { Command } from "commander";
import { withLanguage } from "../options.js";

export function addExplain(program: Command): void {
  const command = program
    .command("explain")
    .description("say what a rule means and how to fix it")
    .argument("[rule]", "with none, lists the rules");
  withLanguage(command).action(async (rule: string | undefined, { lang }) => {
    const { explain } = await import("../../report/explain.js");
    const { print } = await import("../output.js");
    await print([explain(rule, lang)]);
  });
}
