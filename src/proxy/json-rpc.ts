// The lines that a proxy writes on the server's behalf.
import { tryParse } from "../json/text.js";
import { MAX_LINE_LENGTH } from "../mcp/lines.js";
import type { RequestId } from "../mcp/types.js";
import type { Edges } from "./line-filter.js";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INTERNAL_ERROR = -32603;

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === "string" || typeof id === "number";
}

export function messageLine(members: object): string {
  return `${JSON.stringify({ jsonrpc: "2.0", ...members })}\n`;
}

export function errorLine(id: RequestId | null, code: number, message: string): string {
  return messageLine({ id, error: { code, message } });
}

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const OTHER = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_BEFORE_PARAMS = new RegExp(String.raw`^\s*\{\s*(?:${OTHER}\s*,\s*)*${ID}`);
const ID_AFTER_PARAMS = new RegExp(String.raw`,\s*${ID}(?:\s*,\s*${OTHER})*\s*\}\s*$`);

/** Refuses a message that was too large to keep. Its id stands before or after its bulk, so the edges have it. */
export function tooLargeLine({ head, tail }: Edges): string {
  const id = tryParse((ID_BEFORE_PARAMS.exec(head) ?? ID_AFTER_PARAMS.exec(tail))?.[1] ?? "");
  const limit = `${MAX_LINE_LENGTH >> 20} MB`;
  return errorLine(
    isRequestId(id) ? id : null,
    INVALID_REQUEST,
    `argproof: the message is larger than ${limit}, so it was not passed on.`,
  );
}
