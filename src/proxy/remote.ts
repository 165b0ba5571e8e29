// A Streamable HTTP server, made to look like a process that reads and writes lines.

import { PassThrough } from "node:stream";
import { stringifyExact, tryParse } from "../json/text.js";
import { isObject, isTooDeep, type JsonObject } from "../json/value.js";
import { connectHttp } from "../mcp/http.js";
import type { Headers } from "../mcp/http-headers.js";
import { failureText } from "../mcp/messages.js";
import type { ListedTool } from "../mcp/server-spec.js";
import type { Message, Reply, RequestId } from "../mcp/types.js";
import { PROTOCOL_KEY } from "../mcp/types.js";
import { errorLine, INTERNAL_ERROR, isRequestId, PARSE_ERROR, tooLargeLine } from "./json-rpc.js";
import { LineFilter } from "./line-filter.js";
import type { Ending, Upstream } from "./relay.js";

/** The host decides how long a call may take. This is the longest that a timer can wait. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
/** Hosts give a server about two seconds to end. */
const LAST_REPLIES_MS = 1500;

export function connectRemote(url: string, headers?: Headers): Upstream {
  const output = new PassThrough();
  const connection = connectHttp(url, { headers, timeoutMs: NO_TIMEOUT_MS, polite: false, relay: toHost });
  /** The host's requests that have had no reply. */
  const open = new Map<unknown, { method: string; cancel: AbortController }>();
  /** For the headers that the stateless protocol mirrors from a call's arguments. */
  const tools = new Map<unknown, ListedTool>();
  const underWay = new Set<Promise<void>>();
  let protocol: string | undefined;
  /** Nothing may overtake the handshake, which opens the session. */
  let handshake = Promise.resolve();

  function write(line: string): void {
    if (!output.writableEnded) output.write(line);
  }

  function toHost(text: string, { id, method, result }: JsonObject): void {
    if (method === undefined) {
      const answered = open.get(id)?.method;
      if (!open.delete(id)) return;
      const { protocolVersion, tools: listed } = isObject(result) ? result : {};
      if (answered === "initialize" && typeof protocolVersion === "string") protocol = protocolVersion;
      if (answered === "tools/list" && Array.isArray(listed))
        for (const tool of listed) if (isObject(tool)) tools.set(tool.name, tool as unknown as ListedTool);
    }
    // In JSON text, a line break can only be white space.
    write(`${text.trim().replace(/[\r\n]+/g, " ")}\n`);
  }

  function outgoing(text: string, { method = "", params }: JsonObject): Message {
    const { name, arguments: args = {}, _meta } = isObject(params) ? params : {};
    const named = isObject(_meta) ? _meta[PROTOCOL_KEY] : undefined;
    if (typeof named === "string") protocol = named;
    const tool = tools.get(name) ?? { name: String(name), inputSchema: null };
    const call =
      method === "tools/call" && !isTooDeep(args) ? { tool, argumentsText: stringifyExact(args) } : undefined;
    const target = isObject(params) ? (params.name ?? params.uri) : undefined;
    return {
      method: String(method),
      text,
      protocol: method === "initialize" ? undefined : protocol,
      call,
      name: typeof target === "string" ? target : undefined,
    };
  }

  async function send(text: string, message: JsonObject): Promise<void> {
    const { id, method, params } = message;
    if (typeof method !== "string" || !isRequestId(id)) {
      await connection.notify(outgoing(text, message));
      // A cancelled call gets no reply, so its stream would stay open for ever.
      if (method === "notifications/cancelled" && isObject(params)) drop(params.requestId);
      return;
    }
    const cancel = new AbortController();
    open.set(id, { method, cancel });
    const reply = await connection.request({ ...outgoing(text, message), id, signal: cancel.signal });
    if (open.get(id)?.cancel === cancel) fail(id, reply);
  }

  function drop(id: unknown): void {
    open.get(id)?.cancel.abort();
    open.delete(id);
  }

  function fail(id: RequestId, reply: Reply): void {
    open.delete(id);
    if (reply.type === "error") write(errorLine(id, reply.code, reply.message));
    else
      write(
        errorLine(
          id,
          INTERNAL_ERROR,
          `argproof: ${reply.type === "closed" ? "the server " : ""}${failureText(reply)}`,
        ),
      );
  }

  const input = new LineFilter({
    onLine(line) {
      const text = line.toString().trim();
      const parsed = tryParse(text);
      if (!isObject(parsed))
        return void (
          text && write(errorLine(null, PARSE_ERROR, "argproof: expected one JSON-RPC message on each line."))
        );
      // The server may be waiting for this answer before it ends the handshake.
      const sending =
        parsed.method === undefined ? send(text, parsed) : handshake.then(() => send(text, parsed));
      if (parsed.method === "initialize" || parsed.method === "notifications/initialized")
        handshake = sending;
      underWay.add(sending);
      void sending.finally(() => underWay.delete(sending));
    },
    onTooLarge: (edges) => write(tooLargeLine(edges)),
  }).resume();

  let stop: (signal: NodeJS.Signals | null) => void = () => {};
  const ended = new Promise<NodeJS.Signals | null>((resolve) => {
    stop = resolve;
  }).then(async (signal): Promise<Ending> => {
    output.end();
    await connection.close();
    return { code: signal ? null : 0, signal, hasCrashed: false };
  });
  input.on("end", () => {
    void Promise.all(underWay).then(() => stop(null));
    setTimeout(stop, LAST_REPLIES_MS, null);
  });
  return { input, output, stop, ended };
}
