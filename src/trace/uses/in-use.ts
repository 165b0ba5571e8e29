// Questions that rules, acceptance and reports ask of a finished trace.
import { parseExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Effect, Tool, Trace } from "../../run/types.js";
import type { Use } from "../../run/uses.js";

export function useAt({ uses }: Trace, path: string): Use | undefined {
  return uses?.find((use) => use.path === path);
}

/** What a call had at a field's place. Undefined where that was not seen, and without `value` where nothing was there. */
export function valueInUse(trace: Trace, path: string): { place: string; value?: Json } | undefined {
  const { place, value } = useAt(trace, path) ?? {};
  return place === undefined
    ? undefined
    : { place, value: value === undefined ? undefined : parseExact(value) };
}

/** A PUT, PATCH, DELETE or file write, and a POST or a command unless the tool says that it only reads. */
export function isWrite({ kind, target }: Effect, { readOnly }: Pick<Tool, "readOnly">): boolean {
  if (kind === "file" || (kind === "http" && /^(PUT|PATCH|DELETE) /.test(target))) return true;
  return !readOnly && (kind === "process" || (kind === "http" && target.startsWith("POST ")));
}
