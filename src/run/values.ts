import { hasTags, untag } from "../json/tagged.js";
import { parseExact } from "../json/text.js";
import type { Json } from "../json/value.js";

/** Arguments as they were made or sent. A missing member counts as `{}`. */
export function sentValue(text: string | undefined): Json {
  return text === undefined ? {} : parseExact(text);
}

/** Arguments in tagged text. A handler that got none counts as having got `{}`. */
export function receivedValue(text: string): Json {
  const value = hasTags(text) ? untag(parseExact(text)) : parseExact(text);
  return value === undefined ? {} : value;
}
