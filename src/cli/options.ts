import { type Command, InvalidArgumentError, Option } from "commander";
import type { AuditOptions } from "../inputs/options.js";
import type { FailOn } from "../run/verdict.js";
import type { Language } from "../wording/types.js";

const FORMATS = ["terminal", "json", "html", "markdown", "junit", "sarif", "agent"] as const;

export interface ReportFlags {
  format: (typeof FORMATS)[number];
  out?: string[];
  failOn: FailOn;
  lang: Language;
  verbose?: boolean;
  arguments?: boolean;
}

/** The flags that differ in shape from the API's options. */
export type SourceFlags = Omit<AuditOptions, "env"> & { header?: string[]; env?: string[] };

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export const commaList = (value: string, earlier: string[] = []) => [
  ...earlier,
  ...value
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean),
];

function seconds(value: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s)?$/.exec(value) ?? [];
  const result = Number(amount) / (unit === "ms" ? 1000 : 1);
  if (!(result > 0 && result <= 86_400))
    throw new InvalidArgumentError("Give seconds, such as 10 or 0.5, up to a day.");
  return result;
}

/** Adds the ways to name a server. Its command is the last argument of the action. */
export function withSource(command: Command): Command {
  return command
    .argument("[command...]", "the server's command, after --")
    .optionsGroup("Source:")
    .option("--url <url>", "a Streamable HTTP server; with a command, the URL that it serves")
    .option("--header <name: value>", "an HTTP header (repeatable)", repeated)
    .option("--config <file>", "a host's MCP config")
    .option("--server <glob>", "only these servers of that config (repeatable)", repeated)
    .option("--contract <file>", "a contract; ./argproof.yaml if no server is named")
    .option("--env <name>", "a variable that the contract may expand (repeatable)", repeated)
    .option("--tool <glob>", "only these tools (repeatable)", repeated)
    .option("--skip-tool <glob>", "not these tools (repeatable)", repeated)
    .option("--protocol <version>", "speak this protocol version, in place of finding one")
    .option("--timeout <seconds>", "how long to wait for an answer (default: 10)", seconds);
}

/** Adds the options of a command that sends samples. */
export function withCalls(command: Command): Command {
  return command
    .optionsGroup("Calls:")
    .option("--dry-run", "run no handler, not even in the sandbox")
    .option("--samples <file>", "send these samples in place of generated ones")
    .option(
      "--live <glob>",
      "run these tools' real handlers on given samples and cases (repeatable)",
      repeated,
    )
    .option("--live-generated <glob>", "run them on generated samples too (repeatable)", repeated)
    .option("--through <layers>", "also send each sample through these validators and hosts", commaList)
    .option("--install", "install an absent host into the cache")
    .option("--sandbox-read <path>", "a path that a sandboxed server may read (repeatable)", repeated)
    .option("--plan", "print the calls, and send none");
}

function count(value: string): number {
  if (/^[1-9]\d{0,2}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number from 1 to 999.");
}

/** For a command that can check every server of a config. */
export function withJobs(command: Command): Command {
  return command.option("--jobs <count>", "how many servers of a config to check at once", count);
}

export function withToolList(command: Command): Command {
  return command.option("--tools <file>", "a saved tools/list result, an array of tools, or one schema");
}

export function withProfiles(command: Command): Command {
  const names = "openai-strict, anthropic, anthropic-strict, gemini, vscode";
  return command
    .optionsGroup("Rules:")
    .option("--profile <names>", `also check these providers' limits: ${names}`, commaList);
}

export function withIgnore(command: Command): Command {
  return command
    .optionsGroup("Known findings:")
    .option("--ignore <rule[:tool[/path]]>", "set these findings aside; takes globs (repeatable)", repeated);
}

export function withSuppressions(command: Command): Command {
  return withIgnore(command)
    .option("--suppress-all", "record today's findings, so that later runs fail only on others")
    .option("--prune-suppressions", "drop the recorded findings that are fixed")
    .option("--suppressions <file>", "where they are recorded (default: argproof.suppressions.json)")
    .option("--no-suppressions", "show the recorded findings too");
}

export function withLanguage(command: Command): Command {
  return command.addOption(
    new Option("--lang <language>", "the report's language").choices(["en", "ko"]).default("en"),
  );
}

export function withReport(command: Command): Command {
  const failOn = new Option("--fail-on <severity>", "the least severity that gives exit 1");
  return withLanguage(command.optionsGroup("Report:"))
    .addOption(new Option("--format <format>", "what goes to stdout").choices(FORMATS).default("terminal"))
    .option("--out <file>", "also write the report here, in the extension's format (repeatable)", repeated)
    .addOption(failOn.choices(["error", "warning", "note", "never"]).default("error"))
    .option("--arguments", "show each tool's argument table in the terminal")
    .option("--verbose", "list every finding in the terminal, not one example of each cause");
}
