// The acceptance table, the agreed cases and the failing samples: the results that the owners sign.
import { type Explanation, explainCase, explainRow } from "../../acceptance/explain.js";
import { groupBy } from "../../common/group.js";
import { type AcceptanceRow, type ContractCase, type ContractSummary, DIRECT } from "../../run/types.js";
import { fails } from "../../run/verdict.js";
import { joined, unique } from "../lists.js";
import { type Markup, markup, type Part } from "../markup.js";
import { boundaryName, type Cell, rowReason, rowStatus, TONES } from "../tables.js";
import type { PageContext } from "./context.js";
import { facts, labelledCells, list, tableHead } from "./parts.js";
import { policySentence } from "./policy.js";
import { endOf, fieldsOf, flowOf, madeValue } from "./traces.js";
import { badge, flow, markedValue, sampleLink } from "./view.js";

export function acceptancePart(rows: AcceptanceRow[], context: PageContext): Markup {
  const { run, words, options } = context;
  const explained = rows.map((row) => ({ row, example: explainRow(run, row, options.language) }));
  const groups = explained.map(({ row, example }) => {
    const [id, name] = [`row-${row.boundary}`, boundaryName(row, words)];
    // One fault often fails several rows, and is told once.
    const first = example && explained.find((each) => each.example?.observed === example.observed)?.row;
    const toldIn = first && first !== row ? boundaryName(first, words) : undefined;
    return markup`<tbody id="${id}"><tr><th scope="row">${name}<small>${words.page.question[row.boundary]}</small></th><td>${badge(rowStatus(row, words))}</td><td>${rowReason(row, options.language)}</td><td>${context.linkToSamples(id, name, row.samples)}</td></tr>
${example && exampleRow(row, example, toldIn, context)}</tbody>`;
  });
  return markup`<table>${tableHead([...words.acceptance.head, ""])}${groups}</table>`;
}

function exampleRow(
  row: AcceptanceRow,
  example: Explanation,
  toldIn: string | undefined,
  context: PageContext,
): Markup {
  const { run, words } = context;
  const { trace, expected, observed } = example;
  const broken = run.findings.find(
    ({ rule, samples, via = DIRECT }) =>
      rule === "contract-broken" && samples[0] === trace?.sample && via === trace?.via,
  );
  const agreed = row.boundary === 2 ? policySentence(broken?.facts?.rule, words) : undefined;
  return markup`<tr class="example"><td colspan="4"><div>${facts([
    [
      words.page.example,
      trace && [sampleLink(trace.sample), trace.via !== DIRECT && ` ${words.via(trace.via)}`],
    ],
    [words.page.expected, agreed ?? expected],
    [words.page.observed, toldIn ? words.page.asUnder(toldIn) : observed],
  ])}${trace && !toldIn && markup`<div class="only-screen">${flow(flowOf(trace, context))}</div>`}</div></td></tr>`;
}

export function casesPart({ cases, backend = [] }: ContractSummary, context: PageContext): Part {
  if (cases.length === 0) return undefined;
  const { run, words, options } = context;
  const { head } = words.page.cases;
  const rows = cases.map((agreed) => {
    const { trace, expected, observed } = explainCase(run, agreed, options.language);
    return markup`<tr ${context.filterable(agreed.tool, trace ? fieldsOf(trace) : [])}>${labelledCells(head, [
      [sampleLink(agreed.sample), agreed.principal && markup`<small>${words.as(agreed.principal)}</small>`],
      trace && markedValue(madeValue(trace, words, Number.POSITIVE_INFINITY)),
      expected,
      observed,
      badge(caseResult(agreed, context)),
    ])}</tr>`;
  });
  const answers = backend.map(
    ({ when, as, status, reply }) =>
      markup`<code>${when}</code>${as && ` (${words.as(as)})`} → <code>${joined([status?.toString(), reply]) || "{}"}</code>`,
  );
  return [
    markup`<table class="stacked">${tableHead(head)}<tbody>${rows}</tbody></table>`,
    answers.length > 0 &&
      markup`<details><summary>${words.page.cases.backend}</summary>${list(answers)}</details>`,
  ];
}

function caseResult({ result }: ContractCase, { words }: PageContext): Cell {
  if (result === undefined) return { text: words.page.cases.unrecorded, tone: "quiet" };
  if (result === "accepted") return { text: words.page.cases.accepted, tone: "warn" };
  return { text: words.acceptance.status[result], tone: TONES[result] };
}

/** Every sample that fails a row or a rule, for paper, where the list of samples can't be paged through. */
export function failingPart(context: PageContext): Part {
  const { run, words, options } = context;
  const byRow = (run.acceptance ?? [])
    .filter(({ status }) => status === "failed")
    .flatMap((row) => row.samples.map((sample) => ({ sample, name: boundaryName(row, words) })));
  const inRows = new Set(byRow.map(({ sample }) => sample));
  const byRule = run.findings
    .filter((finding) => fails(finding, options.failOn === "never" ? "error" : options.failOn))
    .flatMap(({ samples, rule }) => samples.map((sample) => ({ sample, name: rule })))
    .filter(({ sample }) => !inRows.has(sample));
  const failures = groupBy([...byRow, ...byRule], ({ sample }) => sample);
  const failing = run.traces.filter(({ sample }) => failures.has(sample));
  const { head } = words.page.failing;
  const rows = [...groupBy(failing, ({ sample }) => sample)].map(([sample, traces]) => {
    const ends = [...groupBy(traces, (trace) => endOf(trace, context).source)];
    const routes = (alike: typeof traces) => alike.map(({ via }) => words.layerName(via)).join(", ");
    return markup`<tr>${labelledCells(head, [
      sampleLink(sample),
      unique(failures.get(sample)?.map(({ name }) => name) ?? []).map((name) => markup`<div>${name}</div>`),
      markedValue(madeValue(traces[0], words)),
      ends.map(([, alike]) => [ends.length > 1 && markup`<b>${routes(alike)}</b>`, endOf(alike[0], context)]),
    ])}</tr>`;
  });
  return rows.length > 0 && markup`<table class="stacked">${tableHead(head)}<tbody>${rows}</tbody></table>`;
}
