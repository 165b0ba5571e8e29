import { isObject, type JsonObject } from "../json/value.js";
import type { Reply } from "./types.js";

export const METHOD_NOT_FOUND = -32601;

/** Undefined where the message is neither a result nor an error. */
export function replyFrom({ result, error }: JsonObject): Reply | undefined {
  if (isObject(error)) {
    const message = typeof error.message === "string" ? error.message : "";
    return { type: "error", code: typeof error.code === "number" ? error.code : 0, message };
  }
  return result === undefined ? undefined : { type: "result", result: isObject(result) ? result : {} };
}

/** The answer to a request from the server. Without one, its handler would wait forever. */
export function answerTo({ id, method }: JsonObject): string | undefined {
  if (typeof id !== "string" && typeof id !== "number") return undefined;
  const refusal = { code: METHOD_NOT_FOUND, message: "argproof answers no requests" };
  return JSON.stringify({ jsonrpc: "2.0", id, ...(method === "ping" ? { result: {} } : { error: refusal }) });
}

/** The text of a failed reply. A successful result is never stored, so it has none. */
export function failureText(reply: Reply): string | undefined {
  if (reply.type === "timeout") return undefined;
  if (reply.type === "error") return `${reply.code}: ${reply.message}`;
  if (reply.type !== "result") return reply.detail;
  const { isError, content } = reply.result;
  if (isError !== true || !Array.isArray(content)) return undefined;
  return content
    .flatMap((part) => (isObject(part) && typeof part.text === "string" ? part.text : []))
    .join("\n");
}
