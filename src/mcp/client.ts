import { InputError } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import { isObject, type JsonObject } from "../json/value.js";
import { SAMPLE_META } from "../tool/audit-hook.js";
import { failureText, METHOD_NOT_FOUND } from "./messages.js";
import { NOT_STARTED } from "./process.js";
import type { ListedTool } from "./server-spec.js";
import {
  type Connection,
  HANDSHAKE_PROTOCOL,
  type Message,
  type Reply,
  type RequestId,
  STATELESS_PROTOCOL,
} from "./types.js";

export const MAX_PAGES = 1000;
export const MAX_TOOLS = 20_000;

const CLIENT_INFO = { name: "argproof", version: VERSION };

/** The server failed before it had listed its tools. */
export class StartError extends InputError {}

export interface Listing {
  tools: ListedTool[];
  /** The id of each page's request. The tap's events for this listing carry these ids. */
  requestIds: RequestId[];
}

/** An MCP client, with or without the `initialize` handshake. It sends a sample's text byte for byte. */
export class Client {
  protocol = HANDSHAKE_PROTOCOL;
  serverInfo: { name?: string; version?: string } = {};
  readonly #connection: Connection;
  /** The `_meta` members of every request, as text; empty where there is a handshake. */
  #commonMeta: string[] = [];
  /** Starts high, because the server's own MCP clients count from 0 and report to the same tap. */
  #lastId = 1e8 + Math.floor(Math.random() * 1e9);

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /**
   * Tries `initialize` first, because every server answers it, if only with an error. An older server
   * may ignore `server/discover`, which would cost a timeout.
   */
  async open(protocol?: string): Promise<void> {
    if (protocol !== undefined && protocol >= STATELESS_PROTOCOL) {
      expectResult(await this.#discover(protocol), "server/discover");
      return;
    }
    const params = {
      protocolVersion: protocol ?? HANDSHAKE_PROTOCOL,
      capabilities: {},
      clientInfo: CLIENT_INFO,
    };
    const id = ++this.#lastId;
    const text = JSON.stringify({ jsonrpc: "2.0", id, method: "initialize", params });
    const reply = await this.#connection.request({ id, method: "initialize", text });
    if (reply.type === "error" && protocol === undefined) {
      if ((await this.#discover(STATELESS_PROTOCOL)).type === "result") return;
    }
    const { protocolVersion, serverInfo } = expectResult(reply, "initialize");
    this.protocol = typeof protocolVersion === "string" ? protocolVersion : params.protocolVersion;
    this.#readServerInfo(serverInfo);
    const method = "notifications/initialized";
    await this.#connection.notify({
      method,
      text: JSON.stringify({ jsonrpc: "2.0", method }),
      protocol: this.protocol,
    });
  }

  async listTools(): Promise<Listing> {
    const listing: Listing = { tools: [], requestIds: [] };
    const cursors = new Set<string>();
    let params: string[] = [];
    while (listing.requestIds.length < MAX_PAGES && listing.tools.length <= MAX_TOOLS) {
      // Random, so that a tap event from another request can't be mistaken for this one's.
      const id = `list-${Math.random().toString(36).slice(2)}`;
      listing.requestIds.push(id);
      const { tools, nextCursor } = expectResult(await this.#request(id, "tools/list", params), "tools/list");
      if (!Array.isArray(tools)) throw new StartError('The answer to tools/list has no "tools" array.');
      for (const tool of tools) listing.tools.push(asListedTool(tool));
      if (typeof nextCursor !== "string" || nextCursor === "") {
        if (listing.tools.length <= MAX_TOOLS) return listing;
      } else if (cursors.has(nextCursor))
        throw new StartError("tools/list never ends: the server repeats a cursor.");
      else cursors.add(nextCursor);
      params = [`"cursor":${JSON.stringify(nextCursor)}`];
    }
    throw new StartError(`tools/list goes past the limit of ${MAX_PAGES} pages or ${MAX_TOOLS} tools.`);
  }

  callTool(
    tool: ListedTool,
    argumentsText?: string,
    sampleId?: string,
  ): { id: number; reply: Promise<Reply> } {
    const params = [`"name":${JSON.stringify(tool.name)}`];
    if (argumentsText !== undefined) params.push(`"arguments":${argumentsText}`);
    if (tool.execution?.taskSupport === "required") params.push('"task":{}');
    const meta = sampleId === undefined ? [] : [`"${SAMPLE_META}":${JSON.stringify(sampleId)}`];
    const id = ++this.#lastId;
    return { id, reply: this.#request(id, "tools/call", params, meta, { tool, argumentsText }) };
  }

  async #discover(protocol: string): Promise<Reply> {
    this.protocol = protocol;
    const members = { protocolVersion: protocol, clientInfo: CLIENT_INFO, clientCapabilities: {} };
    this.#commonMeta = Object.entries(members).map(
      ([key, value]) => `"io.modelcontextprotocol/${key}":${JSON.stringify(value)}`,
    );
    const reply = await this.#request(++this.#lastId, "server/discover", []);
    if (reply.type === "result") {
      const { serverInfo, _meta } = reply.result;
      this.#readServerInfo(
        serverInfo ?? (isObject(_meta) ? _meta["io.modelcontextprotocol/serverInfo"] : undefined),
      );
    }
    return reply;
  }

  #readServerInfo(info: unknown): void {
    const text = (value: unknown) => (typeof value === "string" ? value : undefined);
    if (isObject(info)) this.serverInfo = { name: text(info.name), version: text(info.version) };
  }

  #request(
    id: RequestId,
    method: string,
    params: string[],
    meta: string[] = [],
    call?: Message["call"],
  ): Promise<Reply> {
    const allMeta = this.#commonMeta.concat(meta);
    const members = allMeta.length > 0 ? [...params, `"_meta":{${allMeta.join()}}`] : params;
    const text = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"method":"${method}","params":{${members.join()}}}`;
    return this.#connection.request({ id, method, text, protocol: this.protocol, call });
  }
}

function asListedTool(entry: unknown): ListedTool {
  if (!isObject(entry) || typeof entry.name !== "string") {
    throw new StartError("The answer to tools/list has a tool with no name.");
  }
  const description = typeof entry.description === "string" ? entry.description : undefined;
  return { ...entry, name: entry.name, description, inputSchema: entry.inputSchema ?? null };
}

function expectResult(reply: Reply, method: string): JsonObject {
  if (reply.type === "result") return reply.result;
  throw new StartError(failureOf(reply, method));
}

function failureOf(reply: Exclude<Reply, { type: "result" }>, method: string): string {
  switch (reply.type) {
    case "timeout":
      return `The server did not answer ${method} in time. Is it an MCP server? If it serves HTTP, give its --url.`;
    case "error":
      return method === "tools/list" && reply.code === METHOD_NOT_FOUND
        ? "The server has no tools: it does not implement tools/list."
        : `The server refused ${method}: ${failureText(reply)}`;
    case "closed":
      return `${reply.detail.startsWith(NOT_STARTED) ? "The" : `No answer to ${method}: the`} server ${reply.detail}`;
    default:
      return reply.detail;
  }
}
