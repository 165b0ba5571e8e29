// The filters, the matrix and the traces. Each list starts with its first page; the script draws the others.
import { groupBy } from "../../common/group.js";
import { unique } from "../lists.js";
import { type Markup, markup, type Part } from "../markup.js";
import { matrixOf } from "../matrix.js";
import type { Words } from "../options.js";
import { fieldName } from "../stages.js";
import type { PageContext } from "./context.js";
import { table } from "./parts.js";
import { fieldsOf, madeValue, traceView } from "./traces.js";
import { type CellView, PAGE_SIZE, traceCard } from "./view.js";

const LONGEST_IN_MATRIX = 60;

/** Narrows the cases, findings, tools and samples at once. */
export function filterBar(context: PageContext): Markup {
  const { run, words } = context;
  const tools = unique([...run.tools.map(({ name }) => name), ...run.traces.map(({ tool }) => tool)]);
  const uses = [
    ...run.tools.flatMap(({ name, fields = [] }) => fields.map(({ path }) => ({ tool: name, path }))),
    ...run.traces.flatMap((trace) => fieldsOf(trace).map((path) => ({ tool: trace.tool, path }))),
    ...run.findings.flatMap(({ tool = "", path }) => (path ? { tool, path } : [])),
  ];
  const fieldOptions = [...groupBy(uses, ({ path }) => path)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, own]) => {
      const toolKeys = unique(own.map(({ tool }) => context.keyOf(tool))).join(" ");
      return markup`<option value="${context.keyOf(path)}" data-tools="${toolKeys}">${fieldName(path, words)}</option>`;
    });
  const toolOptions = tools.map((tool) => markup`<option value="${context.keyOf(tool)}">${tool}</option>`);
  return markup`<form id="filters" class="controls" role="search" autocomplete="off">
${choice("tool", words.tool, toolOptions, words)}${choice("field", words.page.field, fieldOptions, words)}
<div class="grow"><label for="filter-search">${words.page.search}</label><input id="filter-search" type="search" name="search"></div>
<button type="reset">${words.page.reset}</button></form>`;
}

function choice(name: string, label: string, options: Markup[], { page }: Words): Markup {
  return markup`<div><label for="filter-${name}">${label}</label><select id="filter-${name}" name="${name}" form="filters"><option value="">${page.all}</option>${options}</select></div>`;
}

export interface PageMatrix {
  title: string;
  head: string[];
  rows: CellView[][];
}

/** The matrix of every report, with what was made and a mark on each row that differs. */
export function pageMatrix(context: PageContext): PageMatrix | undefined {
  const { run, words } = context;
  const matrix = matrixOf({ ...run, traces: run.traces.map((trace) => context.asShown(trace)) }, words);
  if (matrix === undefined) return undefined;
  const traces = new Map(run.traces.map((trace) => [trace.sample, trace]));
  const rows = matrix.rows.map(([first, ...results], index): CellView[] => {
    const sample = first?.text ?? "";
    const trace = traces.get(sample);
    return [
      { text: sample, isSample: true, flag: index < matrix.differing ? words.page.differs : undefined },
      { text: trace ? madeValue(trace, words, LONGEST_IN_MATRIX).join("") : "", code: true },
      ...results,
    ];
  });
  const head = [words.sample, words.page.value, ...matrix.head.slice(1)];
  return { title: matrix.title, head, rows };
}

export function samplesPart(matrix: PageMatrix | undefined, context: PageContext): Part {
  const { run, words, replaying } = context;
  if (run.traces.length === 0) return undefined;
  const { page } = words;
  const outcomes = unique(run.traces.map((trace) => context.asShown(trace).outcome)).map(
    (outcome) => markup`<option value="${outcome}">${words.outcome[outcome]}</option>`,
  );
  const cards = run.traces
    .slice(0, PAGE_SIZE)
    .map((trace) => traceCard(traceView(trace, context), replaying));
  return markup`<div class="controls">${choice("outcome", page.outcome, outcomes, words)}
<label class="check"><input type="checkbox" name="changed" form="filters">${page.changedOnly}</label></div>
<p id="selection" hidden>${page.selected} <strong></strong> <a href="#samples">${page.showAll}</a></p>
${matrix && markup`<div id="matrix"><h3>${matrix.title}</h3>${pager(matrix.rows.length, words)}${table({ ...matrix, rows: matrix.rows.slice(0, PAGE_SIZE) })}</div>`}
<div id="traces"><h3>${page.traces}</h3>${pager(run.traces.length, words)}<div class="list">${cards}</div></div>
<noscript><p class="quiet">${page.needsScript}</p></noscript>`;
}

function pager(all: number, { page }: Words): Markup {
  return markup`<div class="pager">
<span role="status" data-range="${page.range("{from}", "{to}", "{all}")}" data-none="${page.noMatch}">${page.range("1", String(Math.min(all, PAGE_SIZE)), all.toLocaleString("en"))}</span>
<button type="button" class="scripted" data-step="-1">${page.previous}</button><button type="button" class="scripted" data-step="1">${page.next}</button></div>`;
}
