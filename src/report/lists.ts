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
