import { type Markup, markup, type Part } from "../markup.js";
import { type CellView, row } from "./view.js";

export interface Section {
  id: string;
  title: string;
  body: Part;
  /** It is only on screen, or only on paper. */
  only?: "screen" | "print";
}

/** It can take the focus, so that a keyboard can scroll a wide one. */
export function table({ title, head, rows }: { title: string; head: string[]; rows: CellView[][] }): Markup {
  return markup`<div class="scroll" role="region" aria-label="${title}" tabindex="0"><table>
${tableHead(head)}
<tbody>${rows.map(row)}</tbody></table></div>`;
}

export function tableHead(head: string[]): Markup {
  return markup`<thead><tr>${head.map((text) => markup`<th scope="col">${text}</th>`)}</tr></thead>`;
}

/** The cells of a row of a `.stacked` table. On a phone each takes a line, so it carries its column's name. */
export function labelledCells(head: string[], [first, ...others]: Part[]): Markup {
  const cells = others.map(
    (cell, index) => markup`<td data-label="${head[index + 1]}"><div>${cell}</div></td>`,
  );
  return markup`<th scope="row">${first}</th>${cells}`;
}

/** Terms with their values; one that has none is left out. */
export function facts(entries: [term: string, value: Part][]): Markup {
  const present = entries.filter(([, value]) => value !== undefined && value !== false && value !== "");
  return markup`${present.length > 0 && markup`<dl>${present.map(([term, value]) => markup`<dt>${term}</dt><dd>${value}</dd>`)}</dl>`}`;
}

export function list(items: Part[]): Part {
  const present = items.filter(Boolean);
  return present.length > 0 && markup`<ul>${present.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export function dateOf({ date }: { date: string }): string {
  return date.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC");
}
