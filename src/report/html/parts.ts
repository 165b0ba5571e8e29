import { type Markup, markup, type Part } from "../markup.js";
import type { Words } from "../options.js";
import type { Table } from "../tables.js";
import { type PageData, row } from "./view.js";

export interface Section {
  id: string;
  title: string;
  body: Part;
}

/** It can take the focus, so that a keyboard can scroll a wide one. */
export function table({ title, head, rows }: Table): Markup {
  return markup`<div class="scroll" role="region" aria-label="${title}" tabindex="0"><table>
<thead><tr>${head.map((text) => markup`<th scope="col">${text}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></div>`;
}

/** Terms with their values; one that has none is left out. */
export function facts(entries: [term: string, value: Part][]): Markup {
  const present = entries.filter(([, value]) => value !== undefined && value !== false && value !== "");
  return markup`<dl>${present.map(([term, value]) => markup`<dt>${term}</dt><dd>${value}</dd>`)}</dl>`;
}

/** Makes the links that narrow the list of traces, and keeps what each one selects. */
export class TraceLinks {
  readonly selections: PageData["selections"] = [];

  constructor(private readonly words: Words) {}

  to(label: string, samples: string[]): Part {
    if (samples.length === 0) return undefined;
    const index = this.selections.push({ label, samples }) - 1;
    return markup`<a class="scripted" href="#samples" data-selection="${index}">${this.words.tally.samples(samples.length)}</a>`;
  }
}
