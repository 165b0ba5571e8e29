// What the page's script is given, and the markup that it shares with the static page. No Node here.
import { type Markup, markup } from "../markup.js";

export interface PageData {
  /** Traces repeat one another, so each names its head and its stages by their indexes in the two lists. */
  traces: [sample: string, head: number, ...stages: number[]][];
  heads: Omit<TraceView, "sample" | "stages">[];
  stages: StageView[];
  matrix: CellView[][];
  /** The samples behind each "show traces" link. */
  selections: { label: string; samples: string[] }[];
}

interface CellView {
  text: string;
  tone?: string;
  code?: boolean;
}

export interface StageView {
  label: string;
  /** Text in pieces; those at odd indexes are the changed fields. */
  value?: string[];
  /** What to say where there is no value to show. */
  note?: string;
  tone?: string;
  layer?: string;
}

export interface TraceView {
  sample: string;
  tool: string;
  outcome: string;
  badge: CellView;
  about: string;
  stages: StageView[];
  changes: string[];
}

export const PAGE_SIZE = 20;

export function badge({ text, tone }: CellView): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

export function row([first, ...others]: CellView[]): Markup {
  const inside = (cell: CellView) =>
    cell.code ? markup`<code class="${cell.tone}">${cell.text}</code>` : cell.tone ? badge(cell) : cell.text;
  return markup`<tr><th scope="row">${first && inside(first)}</th>${others.map((cell) => markup`<td>${inside(cell)}</td>`)}</tr>`;
}

/** JSON has no spaces, so a line may break after each comma. */
function breakable(text: string): Markup[] {
  return text.split(/(?<=,)/).map((part) => markup`${part}<wbr>`);
}

export function flow(stages: StageView[]): Markup {
  const items = stages.map(({ label, value, note, tone, layer }) => {
    const pieces = value?.map((piece, index) =>
      index % 2 ? markup`<mark>${breakable(piece)}</mark>` : breakable(piece),
    );
    const heading = markup`<span class="label">${label}${layer && markup` <i>${layer}</i>`}</span>`;
    return markup`<li class="${pieces && "value"} ${tone}">${heading}${pieces && markup`<code>${pieces}</code>`}${note && markup`<span>${note}</span>`}</li>`;
  });
  return markup`<ol class="flow">${items}</ol>`;
}

export function traceCard(trace: TraceView): Markup {
  const changes = trace.changes.map((change) => markup`<li>${change}</li>`);
  return markup`<article class="trace">
<header><h4><code>${trace.sample}</code></h4>${badge(trace.badge)}<span class="quiet">${trace.about}</span></header>
${flow(trace.stages)}${changes.length > 0 && markup`<ul class="changes">${changes}</ul>`}</article>`;
}
