import { isAbsolute, normalize, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { toUSVString } from "node:util";
import type { Invocation, Notification, ReportingDescriptor, Result, Tool } from "sarif";
import { groupBy } from "../common/group.js";
import { printableLines } from "../common/printable.js";
import type { Run } from "../run/types.js";
import { ruleText } from "../wording/wording.js";
import { causesOf, type WordedFinding, withKeysFolded } from "./causes.js";
import { jsonText } from "./json.js";
import { joined, someOf } from "./lists.js";
import { type ReportOptions, WORDS, type Words } from "./options.js";
import { findingText } from "./stages.js";
import { limitsOf } from "./summary.js";
import { boundaryName, rowReason } from "./tables.js";
import { acceptedText } from "./touched.js";

/** GitHub's code scanning refuses a run with more. */
const MOST_RESULTS = 25_000;
const SOURCE_FILE = /^[^-].*\.([cm]?[jt]sx?|py|json[lc]?|ya?ml|toml)$/;

export interface SarifParts {
  rules: ReportingDescriptor[];
  notifications: Notification[];
  results: Result[];
  isSuccessful?: boolean;
}

export function renderSarif(run: Run, options: ReportOptions): Iterable<string> {
  return sarifLog(run.argproof, sarifParts(run, options), options);
}

export function sarifParts(run: Run, options: ReportOptions): SarifParts {
  const { language } = options;
  const words = WORDS[language];
  const causes = causesOf(run, language);
  // GitHub ignores a result's suppressions, so an accepted finding is a notification, which raises no alert.
  const open = causes.filter(({ accepted }) => accepted === undefined);
  const worded = withKeysFolded(open.flatMap((cause) => cause.findings));
  const rules = [...groupBy(worded, ({ finding }) => finding.rule)].map(
    ([id, [{ finding }]]): ReportingDescriptor => {
      const { summary = id, why = summary } = ruleText(id, language) ?? {};
      return {
        id,
        shortDescription: message(summary),
        fullDescription: message(why),
        help: message(`${summary} ${why}\nargproof explain ${id}`),
        defaultConfiguration: { level: finding.severity },
      };
    },
  );
  const notifications = [
    ...limitsOf(run, options).map(({ kind, tools, text }) =>
      notification(kind === "notice" ? "note" : "warning", joined([someOf(tools, 10, words), text], ": ")),
    ),
    ...causes
      .filter(({ accepted }) => accepted !== undefined)
      .map((cause) => notification("note", `${words.accepted}: ${acceptedText(cause, words)}`)),
    ...(run.acceptance ?? []).map((row) =>
      notification(
        ROW_LEVELS[row.status],
        `${words.acceptance.title}, ${boundaryName(row, words)}: ${words.acceptance.status[row.status]}. ${rowReason(row, language)}`,
      ),
    ),
  ];
  const fallbackFile = fileNaming(run);
  return { rules, notifications, results: worded.map((each) => resultOf(each, fallbackFile, words)) };
}

export function* sarifLog(version: string, parts: SarifParts, { language }: ReportOptions): Iterable<string> {
  const { rules, results, isSuccessful = true } = parts;
  const cut = results.length > MOST_RESULTS ? [notification("warning", WORDS[language].shortened)] : [];
  const notifications = [...parts.notifications, ...cut];
  const tool: Tool = { driver: { name: "argproof", version, rules } };
  const invocation: Invocation = {
    executionSuccessful: isSuccessful,
    toolExecutionNotifications: notifications,
  };
  yield `{\n  "$schema": "https://json.schemastore.org/sarif-2.1.0.json",\n  "version": "2.1.0",\n  "runs": [{\n`;
  yield `    "tool": ${jsonText(tool)},\n    "invocations": [${jsonText(invocation)}],\n    "results": [`;
  for (const [index, each] of results.slice(0, MOST_RESULTS).entries()) {
    yield `${index ? "," : ""}\n      ${jsonText(each)}`;
  }
  yield "\n    ]\n  }]\n}\n";
}

const ROW_LEVELS = { passed: "note", failed: "error", "not-checked": "warning" } as const;

export function notification(level: Notification.level, text: string): Notification {
  return { level, message: message(text) };
}

/** In a SARIF message, braces make placeholders and "](" makes a link. */
export function message(text: string): { text: string } {
  return { text: printableLines(text).replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

function resultOf(worded: WordedFinding, fallbackFile: string, words: Words): Result {
  const { rule, severity, tool, path, schemaPath, samples, location } = worded.finding;
  return {
    ruleId: rule,
    level: severity,
    message: message(joined([joined([tool, worded.message], ": "), findingText(worded, words)], "\n")),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(location?.file ?? fallbackFile) },
          region: { startLine: location?.line ?? 1, startColumn: location?.column },
        },
        logicalLocations:
          tool === undefined
            ? undefined
            : [{ name: tool, fullyQualifiedName: tool + (path ?? schemaPath ?? ""), kind: "function" }],
      },
    ],
    properties: { samples: samples.slice(0, 10) },
  };
}

/** Code scanning needs a file, so a finding with no location goes in the one that names the server. */
function fileNaming({ contract, source }: Run): string {
  return (
    contract?.file ??
    source.args.find((arg) => SOURCE_FILE.test(arg) && !arg.includes("://")) ??
    "package.json"
  );
}

function uriOf(file: string): string {
  if (isAbsolute(file)) return pathToFileURL(file).href;
  return normalize(file)
    .split(sep)
    .map((name) => encodeURIComponent(toUSVString(name)))
    .join("/");
}
