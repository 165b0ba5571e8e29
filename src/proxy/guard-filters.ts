// The guard's view of a session. It decides each `tools/call`, and passes everything else on as it came.

import { once } from "node:events";
import { messageOf } from "../common/errors.js";
import { tryParse } from "../json/text.js";
import { isObject, type Json, type JsonObject } from "../json/value.js";
import { MAX_LINE_LENGTH } from "../mcp/lines.js";
import { failureText, replyFrom } from "../mcp/messages.js";
import { PROTOCOL_KEY } from "../mcp/types.js";
import { errorResult } from "../tool/call.js";
import { type CallParams, type Decision, type Enforcer, refusal } from "../tool/enforcer.js";
import { INVALID_PARAMS } from "../tool/sdk.js";
import { ambiguityOf, mayBeCall } from "./ambiguity.js";
import {
  errorLine,
  INVALID_REQUEST,
  isRequestId,
  messageLine,
  PARSE_ERROR,
  tooLargeLine,
} from "./json-rpc.js";
import { LineFilter } from "./line-filter.js";
import type { Filters } from "./relay.js";
import { withArguments } from "./rewrite.js";

export interface GuardHooks {
  /** Whether to let a call of a tool that is not listed through. */
  passesUnlisted(tool: unknown): boolean;
  warn(problem: string): void;
}

interface HostLine {
  bytes: Buffer;
  message: JsonObject;
}

const LIST_TIMEOUT_SECONDS = 30;
const LIST_CHANGED = "notifications/tools/list_changed";
const INNER_RETURN = /\r(?!\n?$)/;
const ENVELOPE_KEY = /^io\.modelcontextprotocol\/(protocolVersion|clientInfo|clientCapabilities)$/;

export class GuardFilters implements Filters {
  readonly toServer = new LineFilter({
    onLine: (line) => this.#fromHost(line),
    onTooLarge: (edges) => this.#answer(tooLargeLine(edges)),
    backlog: () => this.#backlog(),
    onEnd: () => this.#listing,
  });
  readonly toHost = new LineFilter({ onLine: (line) => this.#fromServer(line) });
  /** By request id: what takes the reply to a `tools/list`, and says whether the host is to get it too. */
  readonly #lists = new Map<Json | undefined, (reply: JsonObject) => boolean>();
  /** While the guard lists the tools, the host's messages wait here, so that none overtakes a call. */
  #waiting: HostLine[] = [];
  #waitingBytes = 0;
  #listing: Promise<void> | undefined;

  constructor(
    private readonly enforcer: Enforcer,
    private readonly hooks: GuardHooks,
  ) {}

  #fromHost(line: Buffer): void {
    const text = line.toString();
    const message = tryParse(text);
    // In JSON a carriage return is white space, but Python and Node's readline end a line there.
    const bytes = INNER_RETURN.test(text) ? Buffer.from(`${text.trim().replaceAll("\r", " ")}\n`) : line;
    const ambiguity = isObject(message) && mayBeCall(message) && ambiguityOf(text, message);
    if (message === undefined && text.trim() !== "") {
      // A laxer parser, such as Python's with its NaN, could find a call in it.
      this.#answer(errorLine(null, PARSE_ERROR, "argproof: the line is not JSON, so it was not passed on."));
    } else if (ambiguity) {
      const id = isRequestId(message.id) ? message.id : null;
      this.#answer(errorLine(id, INVALID_REQUEST, `argproof: ${ambiguity}, so the call was not passed on.`));
    } else if (Array.isArray(message) && message.some(mayBeCall)) this.#refuseBatch(message);
    // An answer never waits: the server may need it before it can list its tools.
    else if (!isObject(message) || message.method === undefined) this.toServer.push(bytes);
    else if (this.#listing || (isCall(message) && !this.enforcer.knows(paramsOf(message).name))) {
      this.#waiting.push({ bytes, message });
      this.#waitingBytes += bytes.length;
      this.#listing ??= this.#listForWaiting(paramsOf(message));
    } else this.#pass({ bytes, message });
  }

  #fromServer(bytes: Buffer): void {
    const mayMatter = this.#lists.size > 0 || bytes.includes("list_changed");
    const message = mayMatter ? tryParse(bytes.toString()) : undefined;
    if (isObject(message) && message.method === LIST_CHANGED) this.enforcer.forget();
    else if (isObject(message) && message.method === undefined) {
      const take = this.#lists.get(message.id);
      this.#lists.delete(message.id);
      if (take?.(message) === false) return;
    }
    this.toHost.push(bytes);
  }

  #pass(line: HostLine, decide = (params: CallParams) => this.#decide(params)): void {
    const { bytes, message } = line;
    if (isCall(message)) {
      this.#passCall(line, decide);
      return;
    }
    if (message.method === "tools/list") {
      const learn = this.enforcer.expectPage();
      this.#lists.set(message.id, ({ result }) => {
        learn(result);
        return true;
      });
    }
    this.toServer.push(bytes);
  }

  #decide(params: CallParams): Decision {
    const isLetThrough = !this.enforcer.knows(params.name) && this.hooks.passesUnlisted(params.name);
    return isLetThrough ? { passes: true, arguments: params.arguments } : this.enforcer.decide(params);
  }

  #passCall({ bytes, message }: HostLine, decide: (params: CallParams) => Decision): void {
    const params = paramsOf(message);
    try {
      const decision = decide(params);
      if (!decision.passes) this.#refuse(message, decision);
      else if (decision.arguments === params.arguments) this.toServer.push(bytes);
      else
        this.toServer.push(
          withArguments(bytes.toString(), params.arguments as Json, decision.arguments as Json),
        );
    } catch (error) {
      this.hooks.warn(`A call was refused, because checking it failed: ${messageOf(error)}`);
      this.#refuse(message, refusal(params, "The check itself failed."));
    }
  }

  #refuse(call: JsonObject, { text, asError }: Decision & { passes: false }): void {
    const { id } = call;
    if (!isRequestId(id)) return;
    const isStateless = paramsOf(call)._meta?.[PROTOCOL_KEY] !== undefined;
    const result = { ...errorResult(text), ...(isStateless && { resultType: "complete" }) };
    this.#answer(asError ? errorLine(id, INVALID_PARAMS, text) : messageLine({ id, result }));
  }

  /** Only one protocol version had batches, and no official SDK sends one. */
  #refuseBatch(messages: Json[]): void {
    const why = "argproof: a batch with a tools/call is not passed on. Send its messages one by one.";
    const ids = messages.flatMap((each) =>
      isObject(each) && each.method && isRequestId(each.id) ? each.id : [],
    );
    if (ids.length > 0)
      this.#answer(`[${ids.map((id) => errorLine(id, INVALID_REQUEST, why).trim()).join()}]\n`);
  }

  #answer(line: string): void {
    if (!this.toHost.writableEnded) this.toHost.push(line);
  }

  async #listForWaiting({ _meta = {} }: CallParams): Promise<void> {
    const envelope = Object.entries(_meta).filter(([key]) => ENVELOPE_KEY.test(key));
    const meta = envelope.length > 0 ? Object.fromEntries(envelope) : undefined;
    const release = (decide?: (params: CallParams) => Decision) => {
      const lines = this.#waiting;
      [this.#waiting, this.#waitingBytes, this.#listing] = [[], 0, undefined];
      for (const line of lines) this.#pass(line, decide);
    };
    await this.enforcer
      .relist((cursor) => this.#listPage({ cursor, _meta: meta }), release)
      .catch((error) => release((params) => this.enforcer.listingFailed(params, error)));
  }

  #listPage(params: object): Promise<unknown> {
    const id = `argproof-guard-${crypto.randomUUID()}`;
    return new Promise((resolve, reject) => {
      const timeout = () => reject(new Error(`no answer came in ${LIST_TIMEOUT_SECONDS} seconds`));
      const timer = setTimeout(timeout, LIST_TIMEOUT_SECONDS * 1000);
      this.#lists.set(id, (message) => {
        clearTimeout(timer);
        const reply = replyFrom(message);
        if (reply?.type === "result") resolve(reply.result);
        else reject(new Error(reply && failureText(reply)));
        return false;
      });
      this.toServer.push(messageLine({ id, method: "tools/list", params }));
    });
  }

  /** Memory stays bounded where the host writes faster than the server lists, or than it reads refusals. */
  #backlog(): Promise<unknown> | undefined {
    if (this.#waitingBytes > MAX_LINE_LENGTH) return this.#listing;
    return this.toHost.readableLength > MAX_LINE_LENGTH ? once(this.toHost, "data") : undefined;
  }
}

function isCall(message: Json): boolean {
  return isObject(message) && message.method === "tools/call";
}

function paramsOf({ params }: JsonObject): CallParams {
  if (!isObject(params)) return {};
  return params._meta === undefined || isObject(params._meta) ? params : { ...params, _meta: undefined };
}
