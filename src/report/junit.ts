import { groupBy } from "../common/group.js";
import type { Run } from "../run/types.js";
import { fails, uncheckedTools } from "../run/verdict.js";
import { noticeText } from "../wording/wording.js";
import { type WordedFinding, withKeysFolded, wordFindings } from "./causes.js";
import { joined } from "./lists.js";
import { lines, type Markup, markup } from "./markup.js";
import { type ReportOptions, WORDS } from "./options.js";
import { findingText } from "./stages.js";
import { modeText, sourceName } from "./summary.js";
import { boundaryName, rowReason } from "./tables.js";

interface Case {
  name: string;
  status: "passed" | "failed" | "error" | "not-checked";
  message: string;
  body?: string;
}

export interface Suite {
  name: string;
  cases: Case[];
}

export function renderJunit(run: Run, options: ReportOptions): Iterable<string> {
  return junitDocument(suitesOf(run, options));
}

/** A suite for each tool, with a case for each finding. A case fails exactly where the exit code would be 1. */
export function suitesOf(run: Run, options: ReportOptions): Suite[] {
  const { language, failOn } = options;
  const words = WORDS[language];
  const byTool = groupBy(withKeysFolded(wordFindings(run, language)), ({ finding }) => finding.tool);
  const caseOf = (worded: WordedFinding): Case => {
    const { rule, path, schemaPath, layer, variant } = worded.finding;
    const restriction = rule === "provider-unsupported" && variant;
    return {
      name: joined([rule, path || schemaPath, layer && `(${layer})`, restriction]),
      status: fails(worded.finding, failOn) ? "failed" : "passed",
      message: `${words.severity[worded.finding.severity]}: ${worded.message}`,
      body: findingText(worded, words),
    };
  };

  const unchecked = new Set(run.kind === "recording" ? run.tools : uncheckedTools(run));
  const suites = run.tools.map((tool) => {
    const cases = byTool.get(tool.name)?.map(caseOf) ?? [];
    byTool.delete(tool.name);
    if (unchecked.has(tool) || !cases.some(({ status }) => status === "failed")) {
      const notices = (tool.notices ?? []).map((notice) => noticeText(notice, language));
      const message = joined([modeText(run, tool.mode, words), notices.join(" ")], ": ");
      cases.unshift({ name: tool.name, status: unchecked.has(tool) ? "not-checked" : "passed", message });
    }
    return { name: tool.name, cases };
  });
  for (const [name = sourceName(run), findings] of byTool) suites.push({ name, cases: findings.map(caseOf) });
  if (run.acceptance) {
    const cases = run.acceptance.map(
      (row): Case => ({
        name: boundaryName(row, words),
        status: row.status === "failed" && failOn === "never" ? "not-checked" : row.status,
        message: rowReason(row, language),
      }),
    );
    suites.unshift({ name: words.acceptance.title, cases });
  }
  return suites;
}

export function* junitDocument(suites: Suite[]): Iterable<string> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield markup`<testsuites name="argproof" ${counts(suites.flatMap((suite) => suite.cases))}>\n`.source;
  const uniqueName = numbering();
  for (const { name, cases } of suites) {
    const inside = cases.map(
      (each) =>
        markup`    <testcase classname="${name}" name="${uniqueName(name, each.name)}">${result(each)}</testcase>\n`,
    );
    yield markup`  <testsuite name="${name}" ${counts(cases)}>\n${inside}  </testsuite>\n`.source;
  }
  yield "</testsuites>\n";
}

/** GitLab keeps only the first case of each class and name. */
function numbering(): (suite: string, name: string) => string {
  const times = new Map<string, number>();
  return (suite, name) => {
    const key = `${suite}\n${name}`;
    const nth = (times.get(key) ?? 0) + 1;
    times.set(key, nth);
    return nth === 1 ? name : `${name} #${nth}`;
  };
}

function counts(cases: Case[]): Markup {
  const amount = (status: Case["status"]) => cases.filter((each) => each.status === status).length;
  return markup`tests="${cases.length}" failures="${amount("failed")}" errors="${amount("error")}" skipped="${amount("not-checked")}"`;
}

function result({ status, message, body }: Case): Markup {
  if (status === "not-checked") return markup`<skipped message="${message}"/>`;
  const text = lines(joined([message, body], "\n"));
  if (status === "error") return markup`<error message="${message}">${text}</error>`;
  return status === "failed"
    ? markup`<failure message="${message}">${text}</failure>`
    : markup`<system-out>${text}</system-out>`;
}
