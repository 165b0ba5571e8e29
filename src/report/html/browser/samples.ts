import { sampleReplay } from "../../../run/replay-line.js";
import { type CellView, type PageData, row, sampleHash, type TraceView, traceCard } from "../view.js";
import { type Filter, searchable } from "./filter.js";
import { find, pagedList } from "./pager.js";

/** The matrix and the traces, of which only one page is ever drawn. */
export class SampleList {
  readonly #data: PageData;
  readonly #traces: TraceView[];
  readonly #rows: Map<string | undefined, CellView[]>;
  readonly #showTraces: (traces: TraceView[]) => void;
  readonly #showRows?: (rows: CellView[][]) => void;
  readonly #texts = new Map<TraceView, string>();
  #selection?: PageData["selections"][string];

  constructor(data: PageData) {
    const matrix = document.getElementById("matrix");
    this.#data = data;
    this.#traces = data.traces.map(
      ([sample, head, ...stages]) =>
        ({ ...data.heads[head], sample, stages: stages.map((index) => data.stages[index]) }) as TraceView,
    );
    this.#rows = new Map(data.matrix.map((cells) => [cells[0]?.text, cells]));
    this.#showTraces = pagedList(find("#traces"), (trace) => traceCard(trace, data.replaying));
    this.#showRows = matrix ? pagedList(matrix, row) : undefined;
  }

  /** Keeps to the samples that a link names, if it names any. */
  select(hash: string): boolean {
    const link = new URLSearchParams(hash.slice(1));
    const [id, group] = [link.get("sample"), link.get("samples-of")];
    // Half a surrogate pair doesn't survive a URL, so such an id is known by its link.
    const sample = id?.includes("\ufffd")
      ? this.#traces.find((each) => sampleHash(each.sample) === hash)?.sample
      : id;
    const ofGroup = Object.entries(this.#data.selections).find(([key]) => key === group)?.[1];
    this.#selection = sample ? { label: sample, samples: [sample] } : ofGroup;
    return this.#selection !== undefined;
  }

  show({ tool, field, search, outcome, changedOnly }: Filter): void {
    const selected = this.#selection && new Set(this.#selection.samples);
    const traces = this.#traces.filter(
      (trace) =>
        (!tool || trace.tool === tool) &&
        (!field || trace.fields.includes(field)) &&
        (!outcome || trace.outcome === outcome) &&
        (!changedOnly || trace.changes.length > 0) &&
        (!selected || selected.has(trace.sample)) &&
        (!search || this.#textOf(trace).includes(search)),
    );
    const samples = new Set(traces.map((trace) => trace.sample));
    this.#showTraces(traces);
    this.#showRows?.(this.#data.matrix.filter(([first]) => samples.has(first?.text ?? "")));
    find("#selection").hidden = selected === undefined;
    find("#selection strong").textContent = this.#selection?.label ?? "";
  }

  /** All that its card and its row of the matrix show. */
  #textOf(trace: TraceView): string {
    if (!this.#texts.has(trace)) {
      const { sample, badge, about, stages, changes, replay } = trace;
      const parts = [
        ...[sample, badge.text, about, ...changes],
        ...stages.flatMap(({ label, layer, value, note }) => [
          `${label} ${layer ?? ""}`,
          value?.join(""),
          note,
        ]),
        ...(this.#rows.get(sample) ?? []).flatMap(({ text, flag }) => [text, flag]),
        replay && sampleReplay(sample, replay.flags, this.#data.replaying.source),
      ];
      this.#texts.set(trace, searchable(parts.join("\n")));
    }
    return this.#texts.get(trace) as string;
  }
}
