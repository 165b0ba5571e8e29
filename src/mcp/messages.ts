import { VERSION } from "../common/version.js";
import { getOwn, isObject, type JsonObject } from "../json/value.js";
import { HANDSHAKE_PROTOCOL, type Reply, type RequestId } from "./types.js";

export const METHOD_NOT_FOUND = -32601;

export const CLIENT_INFO = { name: "argproof", version: VERSION };

/** Some servers list a tool only to a client that can serve its requests. */
export const CLIENT_CAPABILITIES = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } };

/** The answers of a user who shares no folder and agrees to nothing, so that no handler acts on made-up input. */
const ANSWERS: Record<string, JsonObject> = {
  ping: { result: {} },
  "roots/list": { result: { roots: [] } },
  "elicitation/create": { result: { action: "decline" } },
  "sampling/createMessage": { error: { code: -1, message: "argproof has no model, and declines" } },
};

export function initializeText(id: RequestId, protocolVersion = HANDSHAKE_PROTOCOL): string {
  const params = { protocolVersion, capabilities: CLIENT_CAPABILITIES, clientInfo: CLIENT_INFO };
  return JSON.stringify({ jsonrpc: "2.0", id, method: "initialize", params });
}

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
  const unknown = { error: { code: METHOD_NOT_FOUND, message: "argproof does not serve this request" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...(getOwn(ANSWERS, String(method)) ?? unknown) });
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
