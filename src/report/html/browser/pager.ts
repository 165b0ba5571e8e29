import type { Markup } from "../../markup.js";
import { PAGE_SIZE } from "../view.js";

export function find<Found extends HTMLElement>(selector: string, within: ParentNode = document): Found {
  return within.querySelector(selector) as Found;
}

/** Draws one page of a list at a time, so that the page stays quick however long the run. */
export function pagedList<Item>(part: HTMLElement, draw: (item: Item) => Markup): (items: Item[]) => void {
  const list = find("tbody, .list", part);
  const status = find("[role=status]", part);
  const buttons = [...part.querySelectorAll<HTMLButtonElement>("[data-step]")];
  let all: Item[] = [];
  let start = 0;

  const targetOf = (button: HTMLButtonElement) => start + Number(button.dataset.step) * PAGE_SIZE;
  const canGo = (button: HTMLButtonElement) => targetOf(button) >= 0 && targetOf(button) < all.length;

  function show(from: number): void {
    start = from;
    const items = all.slice(start, start + PAGE_SIZE);
    list.innerHTML = items.map((item) => draw(item).source).join("");
    const numbers: Record<string, number> = { from: start + 1, to: start + items.length, all: all.length };
    const text = items.length > 0 ? status.dataset.range : status.dataset.none;
    status.textContent = (text ?? "").replace(
      /{(\w+)}/g,
      (_, name) => numbers[name]?.toLocaleString("en") ?? "",
    );
    // A button that is really disabled would lose the keyboard's focus.
    for (const button of buttons) button.setAttribute("aria-disabled", String(!canGo(button)));
  }

  for (const button of buttons)
    button.addEventListener("click", () => canGo(button) && show(targetOf(button)));
  return (items) => {
    all = items;
    show(0);
  };
}
