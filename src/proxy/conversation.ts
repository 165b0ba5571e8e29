// Follows both sides of a session, and joins each `tools/call` with its reply and the tap's events.

import { StringDecoder } from "node:string_decoder";
import { stringifyExact, tryParseExact } from "../json/text.js";
import { isObject, isTooDeep, type Json, type JsonObject } from "../json/value.js";
import { lineSplitter } from "../mcp/lines.js";
import { replyFrom } from "../mcp/messages.js";
import type { Reply } from "../mcp/types.js";
import { PROTOCOL_KEY, SERVER_INFO_KEY } from "../mcp/types.js";
import { type Layer, SERVER_LAYER, type Source } from "../run/types.js";
import type { CallEvent, TapEvent } from "../tap/events.js";
import type { TrafficBatch } from "./feed.js";

export interface Call {
  /** Whatever the host gave as the tool's name. */
  name: Json | undefined;
  /** Absent where the member was left out, or nests too deeply to read. */
  text?: string;
  isTooDeep: boolean;
  reply: Reply;
  events: CallEvent[];
  /** The schema that was listed under that name by then. */
  inputSchema?: Json;
}

type Request = { method: string; params: JsonObject; events: CallEvent[] };

const FOLLOWED = new Set(["tools/call", "tools/list", "initialize", "server/discover"]);
/** Past this many, the oldest request counts as never answered. */
const MAX_OPEN_REQUESTS = 10_000;

export class Conversation {
  readonly layer: Layer = {
    id: SERVER_LAYER,
    kind: "server",
    versions: { sdk: "unknown" },
    protocol: "unknown",
    options: "unknown",
  };
  readonly server: Pick<Source, "name" | "version"> = {};
  readonly schemas = new Map<Json | undefined, Json>();
  /** By id, oldest first: a host may use an id again once it has had the reply. */
  readonly #open = new Map<Json | undefined, Request[]>();
  readonly #fromHost = messageReader((message) => this.#request(message));
  readonly #fromServer = messageReader((message) => this.#reply(message));
  #ended: Call[] = [];

  /** The calls that this batch ends. */
  follow({ host, server, events, unanswered }: TrafficBatch): Call[] {
    this.#fromHost(host);
    for (const event of events) this.#event(event);
    this.#fromServer(server);
    for (const id of this.#open.keys()) {
      if (!unanswered && this.#open.size <= MAX_OPEN_REQUESTS) break;
      while (this.#open.has(id)) this.#end(id, unanswered ?? { type: "timeout" });
    }
    return this.#ended.splice(0);
  }

  #request({ id, method, params }: JsonObject): void {
    if (id === undefined || typeof method !== "string" || !FOLLOWED.has(method)) return;
    const request = { method, params: isObject(params) ? params : {}, events: [] };
    const earlier = this.#open.get(id);
    if (earlier) earlier.push(request);
    else this.#open.set(id, [request]);
  }

  #event(event: TapEvent): void {
    if (event.type === "proof") {
      Object.assign(this.layer, { versions: event.versions, options: event.options ?? "unknown" });
      return;
    }
    const calls = this.#open.get(event.id)?.filter(({ method }) => method === "tools/call") ?? [];
    // Of several calls under one id, `dispatched` begins the next one that the tap can follow.
    const owner =
      event.type === "dispatched"
        ? calls.find(
            ({ events, params }) =>
              !events.some(({ type }) => type === "dispatched") &&
              (calls.length === 1 || this.#mayExist(params.name)),
          )
        : (calls.findLast(({ events }) => events.length > 0) ?? calls[0]);
    owner?.events.push(event);
  }

  #mayExist(name: Json | undefined): boolean {
    return this.schemas.size === 0 || this.schemas.has(name);
  }

  #reply(message: JsonObject): void {
    const reply = replyFrom(message);
    if (reply) this.#end(message.id, reply);
  }

  #end(id: Json | undefined, reply: Reply): void {
    const requests = this.#open.get(id);
    const request = requests?.shift();
    if (requests?.length === 0) this.#open.delete(id);
    if (request === undefined) return;
    const { method, params, events } = request;
    if (reply.type === "result") this.#learn(params, method === "tools/call" ? {} : reply.result);
    if (method !== "tools/call") return;
    const { name, arguments: value } = params;
    const tooDeep = isTooDeep(value);
    const text = value === undefined || tooDeep ? undefined : stringifyExact(value);
    this.#ended.push({ name, text, isTooDeep: tooDeep, reply, events, inputSchema: this.schemas.get(name) });
  }

  #learn(
    { _meta: asked }: JsonObject,
    { tools, protocolVersion, serverInfo, _meta: told }: JsonObject,
  ): void {
    const protocol = protocolVersion ?? (isObject(asked) ? asked[PROTOCOL_KEY] : undefined);
    if (typeof protocol === "string" && /^20\d\d-\d\d-\d\d$/.test(protocol)) this.layer.protocol = protocol;
    const info = serverInfo ?? (isObject(told) ? told[SERVER_INFO_KEY] : undefined);
    if (isObject(info) && typeof info.name === "string" && typeof info.version === "string") {
      Object.assign(this.server, { name: info.name, version: info.version });
    }
    for (const tool of Array.isArray(tools) ? tools : []) {
      if (isObject(tool) && typeof tool.name === "string")
        this.schemas.set(tool.name, tool.inputSchema ?? null);
    }
  }
}

function messageReader(onMessage: (message: JsonObject) => void): (bytes: Uint8Array) => void {
  const decoder = new StringDecoder("utf8");
  const split = lineSplitter((line) => {
    // Older protocol versions allow an array of messages.
    for (const message of [tryParseExact(line)].flat()) if (isObject(message)) onMessage(message);
  });
  return (bytes) => split(decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
}
