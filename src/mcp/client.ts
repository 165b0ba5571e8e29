import { InputError } from "../common/errors.js";
import { isObject, type Json, type JsonObject } from "../json/value.js";
import { SAMPLE_META } from "../tool/audit-hook.js";
import {
  CLIENT_CAPABILITIES,
  CLIENT_INFO,
  failureText,
  initializeText,
  METHOD_NOT_FOUND,
} from "./messages.js";
import { NOT_STARTED } from "./process.js";
import type { ListedTool } from "./server-spec.js";
import {
  type Connection,
  HANDSHAKE_PROTOCOL,
  type Message,
  type Reply,
  type RequestId,
  SERVER_INFO_KEY,
  STATELESS_PROTOCOL,
} from "./types.js";

export const MAX_PAGES = 1000;
export const MAX_TOOLS = 20_000;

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
  #serverCapabilities: JsonObject = {};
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
    const id = ++this.#lastId;
    const text = initializeText(id, protocol);
    const reply = await this.#connection.request({ id, method: "initialize", text });
    if (reply.type === "error" && protocol === undefined) {
      if ((await this.#discover(STATELESS_PROTOCOL)).type === "result") return;
    }
    const { protocolVersion, serverInfo, capabilities } = expectResult(reply, "initialize");
    this.protocol = typeof protocolVersion === "string" ? protocolVersion : (protocol ?? HANDSHAKE_PROTOCOL);
    this.#readServerInfo(serverInfo, capabilities);
    const method = "notifications/initialized";
    await this.#connection.notify({
      method,
      text: JSON.stringify({ jsonrpc: "2.0", method }),
      protocol: this.protocol,
    });
  }

  async listTools(): Promise<Listing> {
    const { entries, requestIds } = await this.#list("tools/list", "tools");
    return { tools: entries.map(asListedTool), requestIds };
  }

  /** How many prompts and resource templates there are. They take arguments too, which argproof doesn't check. */
  async countUnchecked(): Promise<{ prompts: number; templates: number }> {
    const count = async (capability: string, method: string, key: string) => {
      if (!this.#serverCapabilities[capability]) return 0;
      // Servers often declare a capability and serve only a part of it.
      const listing = await this.#list(method, key).catch(() => undefined);
      return listing?.entries.length ?? 0;
    };
    const [prompts, templates] = await Promise.all([
      count("prompts", "prompts/list", "prompts"),
      count("resources", "resources/templates/list", "resourceTemplates"),
    ]);
    return { prompts, templates };
  }

  callTool(
    tool: ListedTool,
    argumentsText?: string,
    sampleId?: string,
    idPrefix?: string,
  ): { id: RequestId; reply: Promise<Reply> } {
    const params = [`"name":${JSON.stringify(tool.name)}`];
    if (argumentsText !== undefined) params.push(`"arguments":${argumentsText}`);
    if (tool.execution?.taskSupport === "required") params.push('"task":{}');
    const meta = sampleId === undefined ? [] : [`"${SAMPLE_META}":${JSON.stringify(sampleId)}`];
    const id = idPrefix === undefined ? ++this.#lastId : idPrefix + ++this.#lastId;
    return { id, reply: this.#request(id, "tools/call", params, meta, { tool, argumentsText }) };
  }

  /** Reads every page of a list. */
  async #list(method: string, key: string): Promise<{ entries: Json[]; requestIds: RequestId[] }> {
    const list = { entries: [] as Json[], requestIds: [] as RequestId[] };
    const cursors = new Set<string>();
    let cursor: string | undefined;
    while (list.requestIds.length < MAX_PAGES) {
      // Random, so that a tap event from another request can't be mistaken for this one's.
      const id = `list-${Math.random().toString(36).slice(2)}`;
      const reply = await this.#request(
        id,
        method,
        cursor === undefined ? [] : [`"cursor":${JSON.stringify(cursor)}`],
      );
      if (cursor === "" && isPastTheEnd(reply, key, list.entries[0])) return list;
      const { [key]: page, nextCursor } = expectResult(reply, method);
      if (!Array.isArray(page)) throw new StartError(`The answer to ${method} has no "${key}" array.`);
      list.requestIds.push(id);
      for (const entry of page) list.entries.push(entry);
      if (list.entries.length > MAX_TOOLS) break;
      if (typeof nextCursor !== "string" || (nextCursor === "" && cursors.has(""))) return list;
      if (cursors.has(nextCursor)) throw new StartError(`${method} never ends: the server repeats a cursor.`);
      cursors.add(nextCursor);
      cursor = nextCursor;
    }
    throw new StartError(`${method} goes past the limit of ${MAX_PAGES} pages or ${MAX_TOOLS} ${key}.`);
  }

  /** A call that runs as a task is first answered with the task's id. Its verdict is the task's result. */
  async #taskResult(created: Reply): Promise<Reply> {
    const task = created.type === "result" ? created.result.task : undefined;
    if (!isObject(task) || typeof task.taskId !== "string") return created;
    const reply = await this.#request(++this.#lastId, "tasks/result", [
      `"taskId":${JSON.stringify(task.taskId)}`,
    ]);
    // A task is meant to take long, so a wait is no fault. Nor is a missing method a verdict on the arguments.
    if (reply.type === "timeout")
      return {
        type: "undelivered",
        detail: "The task did not finish in time. A larger --timeout waits longer.",
      };
    if (reply.type === "error" && reply.code === METHOD_NOT_FOUND)
      return { type: "undelivered", detail: "The server made a task, but does not implement tasks/result." };
    return reply;
  }

  async #discover(protocol: string): Promise<Reply> {
    this.protocol = protocol;
    const members = {
      protocolVersion: protocol,
      clientInfo: CLIENT_INFO,
      clientCapabilities: CLIENT_CAPABILITIES,
    };
    this.#commonMeta = Object.entries(members).map(
      ([key, value]) => `"io.modelcontextprotocol/${key}":${JSON.stringify(value)}`,
    );
    const reply = await this.#request(++this.#lastId, "server/discover", []);
    if (reply.type === "result") {
      const { serverInfo, capabilities, _meta } = reply.result;
      this.#readServerInfo(
        serverInfo ?? (isObject(_meta) ? _meta[SERVER_INFO_KEY] : undefined),
        capabilities,
      );
    }
    return reply;
  }

  #readServerInfo(info: unknown, capabilities: unknown): void {
    if (isObject(capabilities)) this.#serverCapabilities = capabilities;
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
    const reply = this.#connection.request({ id, method, text, protocol: this.protocol, call });
    return call?.tool.execution?.taskSupport === "required"
      ? reply.then((created) => this.#taskResult(created))
      : reply;
  }
}

/**
 * An empty cursor is as valid as any other, but some servers send one to mean "no more". Asked for that
 * page, they refuse or start over.
 */
function isPastTheEnd(reply: Reply, key: string, firstEntry: Json | undefined): boolean {
  if (reply.type !== "result") return reply.type === "error";
  const page = reply.result[key];
  const nameOf = (entry: Json | undefined) => (isObject(entry) ? entry.name : undefined);
  return !Array.isArray(page) || page.some((entry) => nameOf(entry) === nameOf(firstEntry));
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
      return `The server did not answer ${method} in time. Is it an MCP server? If it serves HTTP, give its --url. If it is slow, raise --timeout.`;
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
