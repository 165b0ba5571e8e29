import type { Words } from "./options.js";

export function unique<Item>(items: (Item | undefined)[]): Item[] {
  return [...new Set(items)].filter((item) => item !== undefined);
}

/** "a, b and 12 more" */
export function someOf(names: string[], most: number, words: Words): string {
  if (names.length <= most + 1) return names.join(", ");
  return `${names.slice(0, most).join(", ")} ${words.more(names.length - most)}`;
}

/** The parts that are there. */
export function joined(parts: (string | false | undefined)[], separator = " "): string {
  return parts.filter(Boolean).join(separator);
}

/** As many items as fit `room` characters, and at least one. Then "and 12 more". */
export function firstThatFit(items: string[], room: number, words: Words): string[] {
  let used = 0;
  const over = items.findIndex((item, index) => {
    used += item.length + 2;
    return used > room && index > 0;
  });
  return over < 0 || over === items.length - 1
    ? items
    : [...items.slice(0, over), words.more(items.length - over)];
}
