// Drafts a contract from a run. What is sound today is written in; the rest is a comment marked DECIDE.

import { groupBy } from "../common/group.js";
import { printable } from "../common/printable.js";
import { valueAt } from "../json/pointer.js";
import { hasTags } from "../json/tagged.js";
import { DIRECT, type Finding, type Run, type Tool, type Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { BASE_SCENARIO } from "../samples/types.js";
import { schemaFaults } from "../schema/faults.js";
import { Reference } from "../schema/reference.js";
import type { Schema } from "../schema/types.js";
import { unsteadyPaths } from "../trace/behaviour.js";
import { noticeText } from "../wording/wording.js";
import { isUnchecked } from "./baseline.js";
import { policyLines } from "./draft-policy.js";
import { CONTRACT_VERSION } from "./format.js";
import { literal } from "./variables.js";
import { scalar } from "./yaml.js";

const MONTHS_TO_REVIEW = 6;

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

export function draftContract(run: Run, server: string[]): string {
  const direct = groupBy(
    run.traces.filter((trace) => trace.via === DIRECT),
    (trace) => trace.tool,
  );
  const tracesOf = (tool: Tool) => direct.get(tool.name) ?? [];
  const observed = run.tools
    .filter((tool) => !isUnchecked(tool) && schemaFaults(tool.inputSchema).length === 0)
    .map((tool) => ({ tool, reference: new Reference(tool.inputSchema as Schema), traces: tracesOf(tool) }));
  const faults = run.findings.filter((finding) => finding.severity !== "note");
  const faulty = new Set(faults.flatMap((finding) => (finding.layer ? [] : finding.samples)));
  const through = run.layers.filter((layer) => layer.kind !== "server").map((layer) => scalar(layer.id));

  const sections = [
    [
      "# yaml-language-server: $schema=./node_modules/argproof/schemas/contract.schema.json",
      "# Drafted from what the server does today. Settle each point that is marked to decide, then run:",
      "#   argproof audit --update-baseline",
      `version: ${CONTRACT_VERSION}`,
    ],
    ["server:", ...indented(server)],
    [
      "# DECIDE. Who signs the acceptance table, and when they look at it again.",
      '# owners: { provider: "", integrator: "", business: "" }',
      `# review: ${reviewDate(run.date)}`,
    ],
    ["# The one layer that may correct.", "correctedBy: server"],
    [
      "# What may be corrected. A key that is left out is undecided.",
      "policy:",
      ...indented(policyLines(observed)),
    ],
    through.length > 0
      ? [`through: [${through.join(", ")}]`]
      : ["# DECIDE. The hosts that call this server. Rows 1 and 6 need one.", "# through: [sdk1, vercel]"],
    [
      "# DECIDE. Who may not make which call. Row 5 needs a case that is refused, such as",
      "#   - { id: guest, as: guest, send: { … }, expect: refused }",
      "# principals:",
      `#   guest: { ${run.source.args.includes("--url") ? "headers: { Authorization" : "env: { TOKEN"}: "\${ARGPROOF_GUEST_TOKEN}" } }`,
    ],
    ["tools:", ...indented(run.tools.flatMap((tool) => toolLines(tool, tracesOf(tool), faulty)))],
    ...(faults.length > 0 ? [faultLines(faults)] : []),
    ["# A row that can't be checked may be waived.", "# waive:", '#   - { boundary: 5, reason: "" }'],
  ];
  return `${sections.map((lines) => lines.map(printable).join("\n")).join("\n\n")}\n`;
}

function toolLines(tool: Tool, traces: Trace[], faulty: Set<string>): string[] {
  const base = traces.find((trace) => trace.scenario === BASE_SCENARIO);
  const head = `${scalar(tool.name)}:`;
  if (base?.made === undefined || base.outcome !== "handled") {
    const why = tool.notices?.[0] ? noticeText(tool.notices[0], "en") : "No sample was seen to pass.";
    return [head, ...indented([`# DECIDE. ${why}`, "# example: {}"])];
  }
  if (base.masked?.some((path) => valueAt(sentValue(base.made), path) !== undefined))
    return [head, "  # Its sample has a sensitive value, so none is written here."];
  const { made, received, changes } = base;
  const unsteady = unsteadyPaths(tool, traces);
  const isSound =
    received !== undefined &&
    !(faulty.has(base.sample) || base.masked || hasTags(received) || tool.dynamicDefaults?.length) &&
    changes.every(({ kind, path }) => kind === "filled" && !unsteady.has(path));
  const cases = isSound
    ? ["cases:", "  - id: example", `    send: ${literal(made)}`, `    receive: ${literal(received)}`]
    : [];
  return [head, ...indented([`example: ${literal(made)}`, ...cases])];
}

function faultLines(faults: Finding[]): string[] {
  const entries = faults.flatMap(({ rule, severity, tool, path, message }) => {
    const where = `${tool === undefined ? "" : `, tool: ${scalar(tool)}`}${path ? `, path: ${scalar(path)}` : ""}`;
    return [`#   # ${severity}: ${message}`, `#   - { rule: ${rule}${where}, reason: "" }`];
  });
  return [
    "# DECIDE. Today's findings, none of them agreed. Fix each, or accept it with a reason.",
    "# accept:",
    ...entries,
  ];
}

function reviewDate(today: string): string {
  const date = new Date(today);
  date.setUTCMonth(date.getUTCMonth() + MONTHS_TO_REVIEW, 1);
  return date.toISOString().slice(0, "YYYY-MM-DD".length);
}
