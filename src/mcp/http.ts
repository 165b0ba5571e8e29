// Streamable HTTP, with or without the `initialize` handshake.

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import { tryParse } from "../json/text.js";
import { isObject, type JsonObject } from "../json/value.js";
import { Endpoint, type EndpointOptions } from "./http-endpoint.js";
import { cannotBeMirrored, checkedHeaders, type Headers, mirroredHeaders } from "./http-headers.js";
import { denial, noAnswer, readMessages, type StreamPosition, TooLargeError } from "./http-response.js";
import type { Dial } from "./http-sockets.js";
import { TimeoutError } from "./http-sockets.js";
import { RateLimitError, Throttle } from "./http-throttle.js";
import { parseHttpUrl, shownUrl } from "./http-url.js";
import { answerTo, replyFrom } from "./messages.js";
import type { Connection, Message, Reply, RequestId } from "./types.js";
import { HEADER_MISMATCH } from "./types.js";

export interface HttpOptions extends EndpointOptions {
  timeoutMs: number;
  /** One request at a time, at a modest rate: for a server that others may depend on. */
  polite: boolean;
  /**
   * For a proxy: gets each message from the server as it came. The proxy's host then answers the server's
   * requests, and decides how many calls are under way and what to do about a rate limit.
   */
  relay?(text: string, message: JsonObject): void;
}

/** Parse error, invalid request, invalid params: these are about the message, even with no id. */
const MALFORMED = [-32700, -32600, -32602];
const MAX_ANSWERS_AT_ONCE = 32;
/** For one request. Behind a load balancer, a new session may be lost again at once. */
const MAX_NEW_SESSIONS = 3;
const ACCEPT = { accept: "application/json, text/event-stream" };
const INITIALIZED = "notifications/initialized";
const CLOSE_TIMEOUT_MS = 2000;
const RESUME_MS = 500;
const LONGEST_RESUME_MS = 30_000;
/** These refuse a stream only for now. With 409, the server still counts the old one as open. */
const TEMPORARY_STATUSES: unknown[] = [408, 409, 429, 500, 502, 503, 504];
const POLL_MS = 25;
const UNTHROTTLED: Pick<Throttle, "enqueue" | "send"> = { enqueue: (work) => work(), send: (once) => once() };

/** Throws an `InputError` for a URL or header that HTTP does not allow. */
export function connectHttp(url: string, options: HttpOptions): Connection {
  return new HttpConnection(parseHttpUrl(url), options);
}

/** Whether the URL's port takes connections in time. It sends nothing, and tries at least once. */
export async function waitForUrl(
  url: string,
  { timeoutMs, hasEnded, dial = dialHere }: { timeoutMs: number; hasEnded(): boolean; dial?: Dial },
): Promise<boolean> {
  const address = parseHttpUrl(url);
  const deadline = performance.now() + timeoutMs;
  while (!(await isListening(address, dial))) {
    if (hasEnded() || performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

function isListening({ hostname, port, protocol }: URL, dial: Dial): Promise<boolean> {
  return dial(hostname.replace(/^\[|\]$/g, ""), Number(port || (protocol === "https:" ? 443 : 80))).then(
    (socket) => socket.destroy().destroyed,
    () => false,
  );
}

const dialHere: Dial = async (host, port) => {
  const socket = connect({ host, port, timeout: 1000 });
  await once(
    socket.on("timeout", () => socket.destroy(new Error("timeout"))),
    "connect",
  );
  return socket;
};

class HttpConnection implements Connection {
  readonly #endpoint: Endpoint;
  readonly #throttle: typeof UNTHROTTLED;
  readonly #relay: HttpOptions["relay"];
  readonly #timeoutMs: number;
  /** The session's id and protocol version, once the server has opened one. */
  #session: Headers | undefined;
  /** The messages that opened the session, kept for opening another. */
  #handshake: { initialize?: Message & { id: RequestId }; initialized?: Message } = {};
  #reopening: Promise<void> | undefined;
  #answering = 0;

  constructor(url: URL, { headers = {}, noProxy, dial, timeoutMs, polite, relay }: HttpOptions) {
    this.#endpoint = new Endpoint(url, {
      headers: { "user-agent": `argproof/${VERSION}`, ...checkedHeaders(headers), ...ACCEPT },
      noProxy,
      dial,
      maxSockets: relay && Number.POSITIVE_INFINITY,
    });
    this.#throttle = relay ? UNTHROTTLED : new Throttle(polite);
    this.#relay = relay;
    this.#timeoutMs = timeoutMs;
  }

  request(message: Message & { id: RequestId }): Promise<Reply> {
    return this.#throttle.enqueue(() => this.#replyOf(message));
  }

  notify(message: Message): Promise<void> {
    return this.#throttle.enqueue(() => this.#notify(message));
  }

  async close(): Promise<void> {
    const headers = this.#session;
    this.#session = undefined;
    this.#handshake = {};
    if (headers) {
      await discardResponse(
        this.#endpoint.send({ method: "DELETE", headers, timeoutMs: CLOSE_TIMEOUT_MS, skipQueue: true }),
      );
    }
    this.#endpoint.close();
  }

  async #notify(message: Message): Promise<void> {
    await discardResponse(this.#throttle.send(() => this.#post(message)));
    if (message.method !== INITIALIZED) return;
    this.#handshake.initialized = message;
    if (this.#session) this.#listen(message.protocol).catch(() => {});
  }

  /** Opens the stream for the server's requests that belong to no call. A server need not offer one. */
  async #listen(protocol: string | undefined): Promise<void> {
    const session = this.#session;
    const position: StreamPosition = {};
    let pauseMs = RESUME_MS;
    // A proxy's session lasts for days. Gateways cut a stream that is idle, and networks fail for a while.
    do {
      const { lastEventId } = position;
      const headers = { ...session, ...(lastEventId !== undefined && { "last-event-id": lastEventId }) };
      const response = await this.#endpoint
        .send({ method: "GET", headers, skipQueue: true })
        .catch(() => undefined);
      if (response?.statusCode === 200) {
        pauseMs = RESUME_MS;
        await this.#read(response, position, (incoming) => {
          if (incoming.method !== undefined) this.#answer(incoming, protocol);
        }).catch(() => {});
      } else {
        if (response && !TEMPORARY_STATUSES.includes(response.resume().statusCode)) return;
        pauseMs = Math.min(pauseMs * 2, LONGEST_RESUME_MS);
      }
      await sleep(Math.max(position.retryMs ?? 0, pauseMs), undefined, { ref: false });
    } while (this.#relay && this.#session === session);
  }

  #read(response: IncomingMessage, position: StreamPosition, onMessage: (message: JsonObject) => void) {
    return readMessages(response, position, (text) => {
      // Error pages, and the empty event that opens a stream, are not JSON.
      const masked = this.#endpoint.masked(text);
      const message = tryParse(masked);
      if (!isObject(message)) return;
      this.#relay?.(masked, message);
      onMessage(message);
    });
  }

  /** A 404 in a session means that the server has forgotten the session and ran nothing, so a new one is opened. */
  async #postInSession(message: Message): Promise<IncomingMessage> {
    for (let opened = 0; ; opened++) {
      await this.#reopening;
      const session = this.#session;
      const response = await this.#throttle.send(() => this.#post(message));
      if (response.statusCode !== 404 || session === undefined || opened === MAX_NEW_SESSIONS)
        return response;
      response.resume();
      // Of the requests that were under way, only the first to return opens it.
      if (this.#session === session) this.#reopening = this.#reopen(session);
    }
  }

  async #reopen(lost: Headers): Promise<void> {
    const { initialize, initialized } = this.#handshake;
    if (initialize === undefined) return;
    this.#session = undefined;
    const reply = await this.#replyOf(initialize);
    // Without a session the next call would get a 400, which could pass for a verdict.
    if (reply.type !== "result") this.#session = { ...lost };
    else if (initialized) await this.#notify(initialized);
  }

  #post(message: Message, { skipQueue = false } = {}): Promise<IncomingMessage> {
    if (this.#session && message.protocol) this.#session["mcp-protocol-version"] = message.protocol;
    const headers = {
      ...this.#session,
      ...mirroredHeaders(message),
      "content-type": "application/json",
    };
    return this.#endpoint.send({
      method: "POST",
      headers,
      body: message.text,
      timeoutMs: this.#timeoutMs,
      skipQueue,
      signal: message.signal,
    });
  }

  /** Resolves as soon as the reply arrives, though the stream may stay open for longer. */
  #replyOf(message: Message & { id: RequestId }): Promise<Reply> {
    return new Promise((settle) => {
      this.#exchange(message, settle).then(settle, (error) => settle(this.#failure(error)));
    });
  }

  /** Calls `settle` with the server's reply. Returns a failure to report if none came. */
  async #exchange(message: Message & { id: RequestId }, settle: (reply: Reply) => void): Promise<Reply> {
    const opensSession = message.method === "initialize";
    let response = await (opensSession
      ? this.#throttle.send(() => this.#post(message))
      : this.#postInSession(message));
    const sessionId = response.headers["mcp-session-id"];
    if (opensSession && response.statusCode === 200 && typeof sessionId === "string") {
      this.#session = { "mcp-session-id": sessionId };
      this.#handshake.initialize = message;
    }
    if (response.statusCode === 401 || response.statusCode === 403) {
      return denial(response.resume(), this.#endpoint);
    }

    let reply: Reply | undefined;
    const onMessage = (incoming: JsonObject) => {
      if (incoming.method !== undefined) return this.#answer(incoming, message.protocol);
      reply ??= this.#replyTo(message, incoming, response);
      if (reply) settle(reply);
    };
    const deadline = performance.now() + this.#timeoutMs;
    const position: StreamPosition = {};
    const read = () =>
      this.#read(response, position, onMessage).catch((error) => {
        // A gateway may cut a stream that the server can resume.
        if (position.lastEventId === undefined || error.code !== "ECONNRESET") throw error;
      });
    await read();

    while (!reply && response.statusCode === 200 && position.lastEventId !== undefined) {
      const { lastEventId, retryMs = RESUME_MS } = position;
      const timeLeft = deadline - performance.now() - retryMs;
      if (timeLeft <= 0) return { type: "timeout" };
      await sleep(retryMs);
      const headers = { ...this.#session, "last-event-id": lastEventId };
      response = await this.#throttle.send(() =>
        this.#endpoint.send({ method: "GET", headers, timeoutMs: timeLeft, signal: message.signal }),
      );
      await read();
    }
    return reply ?? noAnswer(response, this.#endpoint.url);
  }

  #replyTo(message: Message, incoming: JsonObject, response: IncomingMessage): Reply | undefined {
    const reply = replyFrom(incoming);
    const isOurs = incoming.id === message.id;
    if (reply?.type !== "error") return isOurs ? reply : undefined;
    // An error from in front of the dispatcher has no id, or one that the transport made up.
    if (!isOurs && response.statusCode === 200 && incoming.id !== null) return undefined;
    // A lost session or a full queue says nothing about a call's arguments. Nor does a header mismatch,
    // unless the arguments themselves are its cause.
    const isAboutACall = message.call !== undefined || message.method === "tasks/result";
    const isSessionLost = response.statusCode === 404 || /\bsession\b/i.test(reply.message);
    const isUndelivered =
      reply.code === HEADER_MISMATCH
        ? !cannotBeMirrored(message)
        : isAboutACall && !isOurs && (isSessionLost || !MALFORMED.includes(reply.code));
    return isUndelivered ? noAnswer(response, this.#endpoint.url, reply.message) : reply;
  }

  /** A request from the server skips the queue, because the call in flight is waiting for the answer. */
  #answer(request: JsonObject, protocol: string | undefined): void {
    const text = answerTo(request);
    if (text === undefined || this.#relay || this.#answering === MAX_ANSWERS_AT_ONCE) return;
    this.#answering++;
    const posting = this.#post({ method: String(request.method), text, protocol }, { skipQueue: true });
    void discardResponse(posting).finally(() => this.#answering--);
  }

  #failure(error: unknown): Reply {
    if (error instanceof TimeoutError) return { type: "timeout" };
    if (error instanceof RateLimitError || error instanceof TooLargeError) {
      return { type: "undelivered", detail: error.message };
    }
    return {
      type: "closed",
      detail: `at ${shownUrl(this.#endpoint.url)} gave no answer (${messageOf(error)})`,
    };
  }
}

/** For a message that nothing waits on. If the server is gone, the next request says so. */
async function discardResponse(sending: Promise<IncomingMessage>): Promise<void> {
  (await sending.catch(() => undefined))?.resume();
}
