import { lastKey, parentPointer } from "../../json/pointer.js";
import type { Finding } from "../../run/types.js";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "1 tool drops" or "14 tools drop". */
export function toolsThat(amount: number, singular: string, plural: string): string {
  return `${count(amount, "tool")} ${amount === 1 ? singular : plural}`;
}

/** The finding's field, for the start or middle of a sentence. */
export function field({ path = "", key }: Finding): string {
  const name = path.slice(1);
  if (key === undefined) return name || "the arguments";
  if (parentPointer(key) !== path) return `${name} (spelled ${lastKey(key)})`;
  return name ? `an unknown key in ${name}` : "an unknown key";
}
