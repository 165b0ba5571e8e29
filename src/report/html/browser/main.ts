// The page's script: it filters and pages the matrix and the traces.
import { type PageData, row, type TraceView, traceCard } from "../view.js";
import { find, pagedList } from "./pager.js";

function startFilters(form: HTMLFormElement, data: PageData): void {
  const field = (name: string) => find<HTMLInputElement>(`[name=${name}]`, form);
  const matrix = document.getElementById("matrix");
  const showRows = matrix && pagedList(matrix, row);
  const showTraces = pagedList(find("#traces"), traceCard);
  const all = data.traces.map(
    ([sample, head, ...stages]) =>
      ({ ...data.heads[head], sample, stages: stages.map((index) => data.stages[index]) }) as TraceView,
  );
  const tools = [...new Set(all.map((trace) => trace.tool))];
  let selection: PageData["selections"][number] | undefined;

  function apply(): void {
    const [tool, outcome] = [field("tool").value, field("outcome").value];
    const search = field("search").value.trim().toLowerCase();
    const changedOnly = field("changed").checked;
    const selected = selection && new Set(selection.samples);
    const traces = all.filter(
      (trace) =>
        (!tool || trace.tool === tools[Number(tool)]) &&
        (!outcome || trace.outcome === outcome) &&
        (!changedOnly || trace.changes.length > 0) &&
        (!selected || selected.has(trace.sample)) &&
        (!search || textOf(trace).includes(search)),
    );
    showTraces(traces);
    const samples = new Set(traces.map((trace) => trace.sample));
    showRows?.(data.matrix.filter(([first]) => samples.has(first?.text ?? "")));
    find("#selection").hidden = selection === undefined;
    find("#selection strong").textContent = selection?.label ?? "";
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  find("#clear").addEventListener("click", () => select(undefined));
  for (const link of document.querySelectorAll<HTMLElement>("[data-selection]")) {
    link.addEventListener("click", () => select(data.selections[Number(link.dataset.selection)]));
  }

  function select(chosen: typeof selection): void {
    selection = chosen;
    form.reset();
    apply();
  }

  apply();
}

function textOf({ sample, about, stages }: TraceView): string {
  return [sample, about, ...stages.map(({ value }) => value?.join(""))].join("\n").toLowerCase();
}

/** Paper can't be unfolded. */
function unfoldForPrint(): void {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>("details:not([open])")];
  const setOpen = (open: boolean) => {
    for (const details of folded) details.open = open;
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

/** A fleet's page carries each server's page inside it. */
function linkReports(): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>("[data-report]")) {
    const pieces: string[] = JSON.parse(find(`#${link.dataset.report}`).textContent);
    link.href = URL.createObjectURL(new Blob(pieces, { type: "text/html;charset=utf-8" }));
  }
}

linkReports();
const filters = document.querySelector<HTMLFormElement>("#filters");
if (filters) startFilters(filters, JSON.parse(find("#data").textContent));
addEventListener("beforeprint", unfoldForPrint);
document.documentElement.classList.add("has-script");
