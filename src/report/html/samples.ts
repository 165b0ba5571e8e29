import type { Run } from "../../run/types.js";
import { unique } from "../lists.js";
import { type Markup, markup } from "../markup.js";
import type { Matrix } from "../matrix.js";
import type { Words } from "../options.js";
import { table } from "./parts.js";
import { PAGE_SIZE, type TraceView, traceCard } from "./view.js";

/** The filters, the matrix and the traces. Each list starts with its first page; the script draws the others. */
export function samplesPart(
  run: Run,
  firstTraces: TraceView[],
  matrix: Matrix | undefined,
  words: Words,
): Markup {
  const { page } = words;
  const choice = (name: string, label: string, options: Markup[]) =>
    markup`<div><label for="filter-${name}">${label}</label><select id="filter-${name}" name="${name}"><option value="">${page.all}</option>${options}</select></div>`;
  const tools = unique(run.traces.map((trace) => trace.tool));
  const outcomes = unique(run.traces.map((trace) => trace.outcome));
  // A tool goes by its index in this list, since escaping may have changed its name.
  const toolOptions = tools.map((tool, index) => markup`<option value="${index}">${tool}</option>`);
  const outcomeOptions = outcomes.map(
    (each) => markup`<option value="${each}">${words.outcome[each]}</option>`,
  );
  return markup`<form id="filters" class="scripted" role="search" autocomplete="off">
${choice("tool", words.tool, toolOptions)}
${choice("outcome", page.outcome, outcomeOptions)}
<div class="grow"><label for="filter-search">${page.search}</label><input id="filter-search" type="search" name="search"></div>
<label class="check"><input type="checkbox" name="changed">${page.changedOnly}</label>
<button type="button" id="clear">${page.reset}</button>
</form>
<p id="selection" hidden>${page.selected} <strong></strong></p>
${matrix && markup`<div id="matrix"><h3>${matrix.title}</h3>${pager(matrix.rows.length, words)}${table({ ...matrix, rows: matrix.rows.slice(0, PAGE_SIZE) })}</div>`}
<div id="traces"><h3>${page.traces}</h3>${pager(run.traces.length, words)}<div class="list">${firstTraces.map(traceCard)}</div></div>
<noscript><p class="quiet">${page.needsScript}</p></noscript>`;
}

function pager(all: number, { page }: Words): Markup {
  return markup`<div class="pager">
<span role="status" data-range="${page.range("{from}", "{to}", "{all}")}" data-none="${page.noMatch}">${page.range("1", String(Math.min(all, PAGE_SIZE)), all.toLocaleString("en"))}</span>
<button type="button" class="scripted" data-step="-1">${page.previous}</button><button type="button" class="scripted" data-step="1">${page.next}</button></div>`;
}
