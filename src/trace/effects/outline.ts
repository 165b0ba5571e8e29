// An action's outline is what it does, without its values: "DELETE /orders/*?force", "git push *", "write".
import type { Effect } from "../../run/types.js";
import { urlParts } from "../uses/outputs.js";

const ANY = "*";
/** A name that a programmer wrote, such as "orders", "--dry-run", "chat.postMessage" or "v2". */
const PLAIN_WORD = /^(-{0,2}[A-Za-z][a-z]*([._-][a-z]+|[A-Z][a-z]+)*|v\d+)$/;
const SEPARATORS = /([ /?&=])/;
const MOST_WORDS = 12;

/** The host and a file's name are left out, since they differ from one machine to the next. */
export function outlineOf(effect: Effect, isSteady: (word: string) => boolean = () => true): string {
  const { kind, target, words = target.split(/\s+/) } = effect;
  const [first = "", ...rest] = words;
  const shown = (word: string) => (word === "" || (PLAIN_WORD.test(word) && isSteady(word)) ? word : ANY);
  if (kind === "http") {
    const { path, query } = urlParts(effect);
    const names = [...new Set([...new URLSearchParams(query).keys()].map(shown))].sort();
    return `${first} ${path.split("/").map(shown).join("/") || "/"}${names.length > 0 ? `?${names.join("&")}` : ""}`;
  }
  if (kind !== "process") return kind === "file" ? first : kind;
  const program = first.split(/[\\/]/).at(-1) as string;
  const argument = (word: string) =>
    /^-[^=]*=/.test(word) ? `${shown(word.split("=")[0] as string)}=${ANY}` : shown(word);
  return [/^[\w.-]{1,20}$/.test(program) ? program : ANY, ...rest.slice(0, MOST_WORDS).map(argument)].join(
    " ",
  );
}

/** The words that an outline of this action could show. */
export function wordsIn(effect: Effect): string[] {
  return outlineOf(effect).split(SEPARATORS);
}

export function sameOutline(a: string, b: string): boolean {
  const [ofA, ofB] = [a.split(SEPARATORS), b.split(SEPARATORS)];
  return (
    ofA.length === ofB.length && ofA.every((word, at) => word === ofB[at] || word === ANY || ofB[at] === ANY)
  );
}
