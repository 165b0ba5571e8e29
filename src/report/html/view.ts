// What the page's script is given, and the markup that it shares with the static page. No Node here.
import { type ReplaySource, sampleReplay } from "../../run/replay-line.js";
import { type Markup, markup } from "../markup.js";

export interface PageData {
  /** Traces repeat one another, so each names its head and its stages by their indexes in the two lists. */
  traces: [sample: string, head: number, ...stages: number[]][];
  heads: Omit<TraceView, "sample" | "stages">[];
  stages: StageView[];
  matrix: CellView[][];
  /** The samples behind each link to several, by the id of the row or finding that has the link. */
  selections: Record<string, { label: string; samples: string[] }>;
  replaying: Replaying;
}

/** What every Replay line of a page shares. */
export interface Replaying {
  source: ReplaySource;
  /** Names the variables that the line needs. */
  note?: string;
  labels: { replay: string; copy: string; copied: string };
}

export interface CellView {
  text: string;
  tone?: string;
  code?: boolean;
  /** The text is a sample's id, and links to it. */
  isSample?: boolean;
  /** A warning beside a sample's id. */
  flag?: string;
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
  /** The keys by which the filters know its tool and fields. */
  tool: string;
  fields: string[];
  outcome: string;
  badge: CellView;
  about: string;
  stages: StageView[];
  changes: string[];
  /** Absent for real traffic, which can't be sent again. */
  replay?: { flags: string[]; note?: string };
}

export const PAGE_SIZE = 20;
/** A longer value gets a wider box, and not a tall one. */
const LONGEST_NARROW = 80;

export function badge({ text, tone }: CellView): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

/** Names and JSON have no spaces, so a line may break after each comma or slash. */
export function breakable(text: string): Markup[] {
  return text.split(/(?<=[,/])/).map((part) => markup`${part}${/[,/]$/.test(part) && markup`<wbr>`}`);
}

export function sampleHash(sample: string): string {
  return `#${new URLSearchParams({ sample })}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

export function sampleLink(sample: string): Markup {
  return markup`<a href="${sampleHash(sample)}"><code>${breakable(sample)}</code></a>`;
}

export function row([first, ...others]: CellView[]): Markup {
  const inside = (cell: CellView) => {
    if (cell.isSample)
      return [sampleLink(cell.text), cell.flag && [" ", badge({ text: cell.flag, tone: "warn" })]];
    if (cell.code) return markup`<code class="${cell.tone}">${cell.text}</code>`;
    return cell.tone ? badge(cell) : cell.text;
  };
  return markup`<tr><th scope="row">${first && inside(first)}</th>${others.map((cell) => markup`<td>${inside(cell)}</td>`)}</tr>`;
}

export function markedValue(pieces: string[]): Markup {
  return markup`<code>${pieces.map((piece, index) => (index % 2 ? markup`<mark>${breakable(piece)}</mark>` : breakable(piece)))}</code>`;
}

export function flow(stages: StageView[]): Markup {
  const items = stages.map(({ label, value, note, tone, layer }) => {
    const heading = markup`<span class="label">${label}${layer && markup` <i>${layer}</i>`}</span>`;
    const isLong = value !== undefined && value.join("").length > LONGEST_NARROW;
    return markup`<li class="${value && "value"} ${isLong && "long"} ${tone}">${heading}${value && markedValue(value)}${note && markup`<span>${note}</span>`}</li>`;
  });
  return markup`<ol class="flow">${items}</ol>`;
}

export function replayLine(line: string, { labels, note }: Replaying, ownNote?: string): Markup {
  const notes = [note, ownNote].map((text) => text && markup`<small>${text}</small>`);
  return markup`<div class="replay"><span class="label">${labels.replay}</span><pre>${line}</pre><button type="button" class="scripted" data-copied="${labels.copied}" aria-live="polite">${labels.copy}</button>${notes}</div>`;
}

export function traceCard(trace: TraceView, replaying: Replaying): Markup {
  const { sample, replay } = trace;
  const changes = trace.changes.map((change) => markup`<li>${change}</li>`);
  return markup`<article class="trace">
<header><h4>${sampleLink(sample)}</h4>${badge(trace.badge)}<span class="quiet">${trace.about}</span></header>
${flow(trace.stages)}${changes.length > 0 && markup`<ul class="changes">${changes}</ul>`}
${replay && replayLine(sampleReplay(sample, replay.flags, replaying.source), replaying, replay.note)}</article>`;
}
