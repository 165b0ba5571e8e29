import { validateHeaderName, validateHeaderValue } from "node:http";
import { getOwn, isObject, type Json } from "../json/value.js";
import { InputError } from "../run/errors.js";
import { type Message, STATELESS_PROTOCOL } from "./types.js";

export type Headers = Record<string, string>;

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^[!-~](?:[\t -~]*[!-~])?$/;
const LOOKS_ENCODED = /^=\?base64\?.*\?=$/;

/** The user's headers, in lower case. A value may be a secret, so no message repeats it. */
export function checkedHeaders(headers: Headers): Headers {
  const entries = Object.entries(headers).map(([name, value]) => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const shown = TOKEN.test(name) ? `The header ${name}` : "The name of a header";
      throw new InputError(`${shown} holds a character that HTTP can't carry.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

/** What a message says again in headers, so that a gateway can route it without reading the body. */
export function mirroredHeaders({ protocol, method, call }: Message): Headers {
  if (protocol === undefined) return {};
  const headers: Headers = { "mcp-protocol-version": protocol };
  if (protocol < STATELESS_PROTOCOL) return headers;
  headers["mcp-method"] = method;
  if (call === undefined) return headers;
  headers["mcp-name"] = encoded(call.tool.name);
  if (call.argumentsText !== undefined) {
    mirrorParameters(call.tool.inputSchema, JSON.parse(call.argumentsText), headers);
  }
  return headers;
}

/** `x-mcp-header` counts only along a chain of `properties`. */
function mirrorParameters(schema: Json, value: Json, headers: Headers): void {
  if (!isObject(schema) || !isObject(schema.properties) || !isObject(value)) return;
  for (const [key, member] of Object.entries(value)) {
    const property = getOwn(schema.properties, key);
    if (!isObject(property)) continue;
    const name = property["x-mcp-header"];
    if (typeof member === "object") mirrorParameters(property, member, headers);
    else if (typeof name === "string" && TOKEN.test(name) && hasHeaderForm(member)) {
      headers[`mcp-param-${name.toLowerCase()}`] = encoded(String(member));
    }
  }
}

/** A server refuses a header for a number that it can't hold exactly, and accepts its absence. */
function hasHeaderForm(value: Json): boolean {
  return typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function encoded(value: string): string {
  if (PLAIN_VALUE.test(value) && !LOOKS_ENCODED.test(value)) return value;
  return `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
