// The guard checks a call as `JSON.parse` reads it. A server's parser must not be able to read another.
import { createScanner } from "jsonc-parser";
import { isObject, type Json } from "../json/value.js";

const CALL_KEYS = ["method", "params", "name", "arguments"];

/** Go's encoding/json takes "Arguments" for "arguments". */
const isAlias = (key: string, name: string) => key !== name && key.toUpperCase() === name.toUpperCase();

/** Whether any parser could take the message for a `tools/call`. */
export function mayBeCall(message: Json): boolean {
  const entries = isObject(message) ? Object.entries(message) : [];
  return entries.some(([key, value]) => value === "tools/call" && key.toUpperCase() === "METHOD");
}

/** Why parsers would disagree about this call, if they would. `text` is the JSON that `message` came from. */
export function ambiguityOf(text: string, message: Json): string | undefined {
  const keys = [message, isObject(message) && message.params].filter(isObject).flatMap(Object.keys);
  const alias = keys.find((key) => CALL_KEYS.some((name) => isAlias(key, name)));
  if (alias !== undefined) return `the key ${JSON.stringify(alias)} must be in lower case`;
  const repeated = repeatedKey(text);
  return repeated === undefined
    ? undefined
    : `the key ${JSON.stringify(repeated.slice(0, 200))} is given twice`;
}

/** Some parsers keep the first value of such a key, and some merge the two. The scanner takes any depth. */
function repeatedKey(text: string): string | undefined {
  const scanner = createScanner(text, true);
  const openObjects: Set<string>[] = [];
  let lastString = "";
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === "{") openObjects.push(new Set());
    else if (first === "}") openObjects.pop();
    else if (first === '"') lastString = scanner.getTokenValue();
    else if (first === ":") {
      if (openObjects.at(-1)?.has(lastString)) return lastString;
      openObjects.at(-1)?.add(lastString);
    }
  }
  return undefined;
}
