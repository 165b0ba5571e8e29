import { validateHeaderName, validateHeaderValue } from "node:http";
import { InputError } from "../common/errors.js";
import { getOwn, isObject, type Json } from "../json/value.js";
import { HTTP_TOKEN } from "./http-token.js";
import { type Message, STATELESS_PROTOCOL } from "./types.js";

export type Headers = Record<string, string>;

const PLAIN_VALUE = /^[!-~](?:[\t -~]*[!-~])?$/;
const LOOKS_ENCODED = /^=\?base64\?.*\?=$/;

/** The user's headers, in lower case. A value may be a secret, so no message repeats it. */
export function checkedHeaders(headers: Headers): Headers {
  const entries = Object.entries(headers).map(([name, value]) => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const shown = HTTP_TOKEN.test(name) ? `The header ${name}` : "The name of a header";
      throw new InputError(`${shown} has a character that HTTP does not allow.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

/** The headers that repeat parts of a message, so that a gateway can route it without reading the body. */
export function mirroredHeaders({ protocol, method, call, name = call?.tool.name }: Message): Headers {
  if (protocol === undefined) return {};
  const headers: Headers = { "mcp-protocol-version": protocol };
  if (protocol < STATELESS_PROTOCOL) return headers;
  headers["mcp-method"] = method;
  if (name !== undefined) headers["mcp-name"] = encoded(name);
  for (const [header, value] of markedArguments(call)) {
    if (hasHeaderForm(value)) headers[`mcp-param-${header.toLowerCase()}`] = encoded(String(value));
  }
  return headers;
}

/** Whether an argument that must be repeated in a header is an array or object, which no header can match. */
export function cannotBeMirrored({ call }: Message): boolean {
  return markedArguments(call).some(([, value]) => typeof value === "object" && value !== null);
}

/** Each argument under `x-mcp-header`, by that name. The mark counts only along a chain of `properties`. */
function markedArguments(call: Message["call"]): [string, Json][] {
  const within = (schema: Json | undefined, value: Json): [string, Json][] => {
    if (!isObject(schema)) return [];
    const { "x-mcp-header": name, properties } = schema;
    if (typeof name === "string" && HTTP_TOKEN.test(name)) return [[name, value]];
    if (!isObject(properties) || !isObject(value)) return [];
    return Object.entries(value).flatMap(([key, member]) => within(getOwn(properties, key), member));
  };
  return within(call?.tool.inputSchema, JSON.parse(call?.argumentsText ?? "{}"));
}

function hasHeaderForm(value: Json): boolean {
  // A server refuses a header for a number that it can't represent exactly, and accepts its absence.
  return typeof value === "number" ? Math.abs(value) <= Number.MAX_SAFE_INTEGER : typeof value !== "object";
}

function encoded(value: string): string {
  if (PLAIN_VALUE.test(value) && !LOOKS_ENCODED.test(value)) return value;
  return `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
