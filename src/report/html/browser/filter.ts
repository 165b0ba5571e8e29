// Narrows what is on the page from the start: cases, findings and tools.
import { find } from "./pager.js";

export interface Filter {
  tool: string;
  field: string;
  search: string;
  outcome: string;
  changedOnly: boolean;
}

/** A search ignores case, and how a Korean syllable is encoded. */
export function searchable(text: string): string {
  return text.normalize().toLowerCase();
}

/** It also leaves only the chosen tool's fields to choose from. */
export function readFilter(form: HTMLFormElement): Filter {
  const [tool, field] = [find<HTMLSelectElement>("#filter-tool"), find<HTMLSelectElement>("#filter-field")];
  for (const option of field.options) {
    option.hidden = option.dataset.tools?.includes(tool.value) === false;
    if (option.hidden && option.selected) field.value = "";
  }
  const values = new FormData(form);
  return {
    tool: tool.value,
    field: field.value,
    search: searchable(String(values.get("search")).trim()),
    outcome: String(values.get("outcome") ?? ""),
    changedOnly: values.has("changed"),
  };
}

export function filterItems({ tool, field, search }: Filter): void {
  for (const item of document.querySelectorAll<HTMLElement>("[data-tool]")) {
    const matches =
      (!tool || item.dataset.tool === tool) &&
      item.dataset.fields?.includes(field) &&
      (!search || textOf(item).includes(search));
    item.classList.toggle("filtered-out", !matches);
  }
  const isNarrowed = Boolean(tool || field || search);
  const isEmptied = (part: Element) =>
    part.querySelector("[data-tool]") !== null && !part.querySelector("[data-tool]:not(.filtered-out)");
  for (const part of document.querySelectorAll(".cause, .cause details"))
    part.classList.toggle("filtered-out", isEmptied(part));
  for (const part of document.querySelectorAll("section")) part.classList.toggle("emptied", isEmptied(part));
  if (isNarrowed)
    for (const others of document.querySelectorAll<HTMLDetailsElement>(".cause details")) others.open = true;
}

const texts = new WeakMap<Element, string>();

/** A finding is also found by what it shares with its cause: the headline, the rule and the fix. */
function textOf(item: Element): string {
  if (!texts.has(item)) {
    const shared = item.closest(".cause")?.querySelectorAll(":scope > .shared") ?? [];
    texts.set(item, searchable([item, ...shared].map((part) => part.textContent).join("\n")));
  }
  return texts.get(item) as string;
}
