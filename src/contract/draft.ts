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
import { draft as en } from "../wording/en/draft.js";
import { draft as ko } from "../wording/ko/draft.js";
import type { Language } from "../wording/types.js";
import { noticeText, ruleText } from "../wording/wording.js";
import { isUnchecked } from "./baseline.js";
import { defaultLines } from "./draft-defaults.js";
import { policyLines } from "./draft-policy.js";
import { CONTRACT_VERSION } from "./format.js";
import { literal } from "./variables.js";
import { scalar } from "./yaml.js";

const MONTHS_TO_REVIEW = 6;

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

export const DRAFT_WORDS = { en, ko };

/** The policy is read off the true values, since a mask would look like a change. All that is written comes from `run`. */
export function draftContract(
  { run, unmasked }: { run: Run; unmasked: Run },
  server: string[],
  language: Language,
): string {
  const words = DRAFT_WORDS[language];
  const directOf = (traces: Trace[]) => {
    const byTool = groupBy(
      traces.filter(({ via }) => via === DIRECT),
      ({ tool }) => tool,
    );
    return (tool: Tool) => byTool.get(tool.name) ?? [];
  };
  const tracesOf = directOf(run.traces);
  const trueTracesOf = directOf(
    unmasked.traces.map((trace, index) => ({ ...trace, sample: (run.traces[index] as Trace).sample })),
  );
  const observed = unmasked.tools
    .filter((tool) => !isUnchecked(tool) && schemaFaults(tool.inputSchema).length === 0)
    .map((tool) => ({
      tool,
      reference: new Reference(tool.inputSchema as Schema),
      traces: trueTracesOf(tool),
    }));
  const faults = run.findings.filter((finding) => finding.severity !== "note");
  const faulty = new Set(faults.flatMap((finding) => (finding.layer ? [] : finding.samples)));
  const through = run.layers.filter((layer) => layer.kind !== "server").map((layer) => scalar(layer.id));

  const sections = [
    [
      "# yaml-language-server: $schema=./node_modules/argproof/schemas/contract.schema.json",
      `# ${words.intro}`,
      "#   argproof audit --update-baseline",
      `version: ${CONTRACT_VERSION}`,
    ],
    ["server:", ...indented(server)],
    [
      `# DECIDE. ${words.owners}`,
      '# owners: { provider: "", integrator: "", business: "" }',
      `# review: ${reviewDate(run.date)}`,
    ],
    [`# ${words.correctedBy}`, "correctedBy: server"],
    [`# ${words.policy}`, "policy:", ...indented(policyLines(observed, words))],
    through.length > 0
      ? [`through: [${through.join(", ")}]`]
      : [`# DECIDE. ${words.through}`, "# through: [sdk1, vercel]"],
    [
      `# DECIDE. ${words.principals}`,
      "#   - { id: guest, as: guest, send: { … }, expect: refused, refusal: …, out: [] }",
      "# principals:",
      `#   guest: { ${run.source.args.includes("--url") ? "headers: { Authorization" : "env: { TOKEN"}: "\${ARGPROOF_GUEST_TOKEN}" } }`,
    ],
    [`# ${words.backend}`, "# backend:", '#   - { when: "GET /orders/*", reply: { total: 5000 } }'],
    ["tools:", ...indented(run.tools.flatMap((tool) => toolLines(tool, tracesOf(tool), faulty, language)))],
    ...(faults.length > 0 ? [faultLines(faults, language)] : []),
    [`# ${words.waive}`, "# waive:", '#   - { boundary: 5, reason: "" }'],
  ];
  return `${sections.map((lines) => lines.map(printable).join("\n")).join("\n\n")}\n`;
}

function toolLines(tool: Tool, traces: Trace[], faulty: Set<string>, language: Language): string[] {
  const words = DRAFT_WORDS[language];
  const base = traces.find((trace) => trace.scenario === BASE_SCENARIO);
  const head = `${scalar(tool.name)}:`;
  if (base?.made === undefined || base.outcome !== "handled") {
    const why = tool.notices?.[0] ? noticeText(tool.notices[0], language) : words.nonePassed;
    return [head, ...indented([`# DECIDE. ${why}`, "# example: {}"])];
  }
  if (base.masked?.some((path) => valueAt(sentValue(base.made), path) !== undefined))
    return [head, `  # ${words.sensitive}`];
  const { made, received, changes } = base;
  const unsteady = unsteadyPaths(tool, traces);
  const isSound =
    received !== undefined &&
    !(faulty.has(base.sample) || base.masked || hasTags(received) || tool.dynamicDefaults?.length) &&
    changes.every(({ kind, path }) => kind === "filled" && !unsteady.has(path));
  const cases = [
    ...(isSound ? ["- id: example", `  send: ${literal(made)}`, `  receive: ${literal(received)}`] : []),
    ...defaultLines(tool, traces, words),
  ];
  return [
    head,
    ...indented([`example: ${literal(made)}`, ...(cases.length > 0 ? ["cases:", ...indented(cases)] : [])]),
  ];
}

function faultLines(faults: Finding[], language: Language): string[] {
  const entries = faults.flatMap((finding) => {
    const { rule, severity, tool, path } = finding;
    const message = ruleText(rule, language)?.message(finding);
    const where = `${tool === undefined ? "" : `, tool: ${scalar(tool)}`}${path ? `, path: ${scalar(path)}` : ""}`;
    return [`#   # ${severity}: ${message}`, `#   - { rule: ${rule}${where}, reason: "" }`];
  });
  return [`# DECIDE. ${DRAFT_WORDS[language].findings}`, "# accept:", ...entries];
}

function reviewDate(today: string): string {
  const date = new Date(today);
  date.setUTCMonth(date.getUTCMonth() + MONTHS_TO_REVIEW, 1);
  return date.toISOString().slice(0, "YYYY-MM-DD".length);
}
