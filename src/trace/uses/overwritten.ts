// A wrapper inside the registered handler can replace an argument, which shows only where the arguments go out whole.
import { appendPointer, valueAt } from "../../json/pointer.js";
import { tryParseExact } from "../../json/text.js";
import { isNumeric, isObject } from "../../json/value.js";
import { receivedValue } from "../../run/values.js";
import type { ComparableCall } from "./comparable.js";

/** The number that a copy of the arguments has at `path` in each of these calls, though they were sent others. */
export function overwrittenWith(siblings: ComparableCall[], path: string): string | undefined {
  const calls = siblings.filter(({ sent }) => isNumeric(valueAt(sent, path)));
  if (new Set(calls.map(({ sent }) => valueAt(sent, path))).size < 2) return undefined;
  const [text, ...others] = new Set(calls.map((call) => valueInCopy(call, path)));
  return text !== undefined && others.length === 0 && isNumeric(tryParseExact(text)) ? text : undefined;
}

/** A copy is a query, form, body or reply with just the keys of the arguments. */
function valueInCopy({ trace, outputs, steady }: ComparableCall, path: string): string | undefined {
  const received = trace.received === undefined ? undefined : receivedValue(trace.received);
  if (!isObject(received)) return undefined;
  const wanted = Object.keys(received).map((key) => appendPointer("", key));
  const members = [...outputs.keys()].flatMap((key) => {
    const [, whole, name, pointer] = /^(?:(\d+ (?:query|form)) (.*)|[^/]* (\/.*))$/s.exec(key) ?? [];
    const at = name === undefined ? pointer : appendPointer("", name);
    return at === undefined ? [] : { key, at, whole: whole ?? key.slice(0, -at.length) };
  });
  const copy = members.find(({ at, whole }) => {
    if (at !== path) return false;
    const keys = new Set(
      members.flatMap((each) => (each.whole === whole ? `/${each.at.split("/")[1]}` : [])),
    );
    return keys.size === wanted.length && wanted.every((key) => keys.has(key));
  });
  return copy && steady.get(copy.key);
}
