// The page's script: filters, links, copy buttons and printing.
import type { PageData } from "../view.js";
import { filterItems, readFilter } from "./filter.js";
import { find } from "./pager.js";
import { SampleList } from "./samples.js";

const COPIED_MS = 1500;

function startFilters(form: HTMLFormElement, data: PageData): void {
  const samples = document.getElementById("samples") && new SampleList(data);
  function apply(): void {
    const filter = readFilter(form);
    filterItems(filter);
    samples?.show(filter);
  }
  function clear(): void {
    form.reset();
    apply();
  }

  /** What a link points at is shown, whatever was filtered out or folded. */
  function followLink(): void {
    const isSelection = samples?.select(location.hash);
    const target = document.getElementById(isSelection ? "samples" : location.hash.slice(1));
    if (isSelection || target?.closest(".filtered-out")) clear();
    else apply();
    const folded = target?.closest("details");
    if (folded) folded.open = true;
    // The keyboard goes on from there, as it does after a link that the browser follows itself.
    target?.setAttribute("tabindex", "-1");
    target?.focus({ preventScroll: true });
    target?.scrollIntoView();
  }

  find("#filtered").addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  find("[type=reset]", form).addEventListener("click", () => {
    samples?.select("");
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
    clear();
  });
  addEventListener("hashchange", followLink);
  // A second click on one link changes no hash.
  document.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("a")?.href === location.href) followLink();
  });
  followLink();
}

/** The clipboard's newer interface is missing from a page that is served over plain HTTP. */
function copyReplayLine({ target }: MouseEvent): void {
  const button = (target as Element).closest<HTMLElement>("[data-copied]");
  if (!button) return;
  getSelection()?.selectAllChildren(button.previousElementSibling as Element);
  if (!document.execCommand("copy")) return;
  button.dataset.copy ??= button.textContent;
  button.textContent = button.dataset.copied ?? "";
  setTimeout(() => button.replaceChildren(button.dataset.copy ?? ""), COPIED_MS);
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

/** The foot of each sheet names the run, so that no sheet of another can be slipped into a signed pack. */
function markSheets(): void {
  const digest = document.getElementById("run-digest")?.textContent.slice(0, 16);
  if (digest) document.documentElement.style.setProperty("--sheet-mark", `"SHA-256 ${digest}…"`);
}

/** A fleet's page carries each server's page inside it. */
function linkReports(): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>("[data-report]")) {
    const pieces: string[] = JSON.parse(find(`#${link.dataset.report}`).textContent);
    link.href = URL.createObjectURL(new Blob(pieces, { type: "text/html;charset=utf-8" }));
  }
}

document.documentElement.classList.add("has-script");
linkReports();
markSheets();
const filters = document.querySelector<HTMLFormElement>("#filters");
if (filters) startFilters(filters, JSON.parse(find("#data").textContent));
document.addEventListener("click", copyReplayLine);
addEventListener("beforeprint", unfoldForPrint);
