// Streamable HTTP, with or without the `initialize` handshake.
import type { IncomingMessage } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import type { JsonObject } from "../json/value.js";
import { Endpoint, parseHttpUrl, shownUrl, TimeoutError } from "./http-endpoint.js";
import { cannotBeMirrored, checkedHeaders, type Headers, mirroredHeaders } from "./http-headers.js";
import { denial, noAnswer, readMessages, type StreamPosition, TooLargeError } from "./http-response.js";
import { RateLimitError, Throttle } from "./http-throttle.js";
import { answerTo, replyFrom } from "./messages.js";
import type { Connection, Message, Reply, RequestId } from "./types.js";

export interface HttpOptions {
  headers?: Headers;
  timeoutMs: number;
  /** One request at a time, at a modest rate: for a server that others may depend on. */
  polite: boolean;
}

const HEADER_MISMATCH = -32020;
/** Parse error, invalid request, invalid params: these are about the message, even with no id. */
const MALFORMED = [-32700, -32600, -32602];
const MAX_ANSWERS_AT_ONCE = 32;
const CLOSE_TIMEOUT_MS = 2000;
const RESUME_MS = 500;
const POLL_MS = 25;

/** Throws an `InputError` for a URL or header that HTTP does not allow. */
export function connectHttp(url: string, options: HttpOptions): Connection {
  return new HttpConnection(parseHttpUrl(url), options);
}

/** Whether the URL's port takes connections in time. It sends nothing, and tries at least once. */
export async function waitForUrl(
  url: string,
  { timeoutMs, hasEnded }: { timeoutMs: number; hasEnded(): boolean },
): Promise<boolean> {
  const address = parseHttpUrl(url);
  const deadline = performance.now() + timeoutMs;
  while (!(await isListening(address))) {
    if (hasEnded() || performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, "");
  const socket = connect({ host, port: Number(port || (protocol === "https:" ? 443 : 80)), timeout: 1000 });
  return new Promise<boolean>((resolve) => {
    socket.on("connect", () => resolve(true));
    for (const failure of ["error", "timeout"]) socket.on(failure, () => resolve(false));
  }).finally(() => socket.destroy());
}

class HttpConnection implements Connection {
  readonly #endpoint: Endpoint;
  readonly #throttle: Throttle;
  readonly #timeoutMs: number;
  readonly #headers: Headers;
  readonly #hasCredentials: boolean;
  /** The session's id and protocol version, once the server has opened one. */
  #session: Headers | undefined;
  #answering = 0;

  constructor(url: URL, { headers = {}, timeoutMs, polite }: HttpOptions) {
    this.#endpoint = new Endpoint(url);
    this.#throttle = new Throttle(polite);
    this.#timeoutMs = timeoutMs;
    this.#headers = {
      "user-agent": `argproof/${VERSION}`,
      ...checkedHeaders(headers),
      accept: "application/json, text/event-stream",
    };
    this.#hasCredentials = Object.keys(headers).some((name) => /auth|key|token|cookie/i.test(name));
  }

  request(message: Message & { id: RequestId }): Promise<Reply> {
    // Resolves as soon as the reply arrives, though the stream may stay open for longer.
    return this.#throttle.enqueue(
      () =>
        new Promise((settle) => {
          this.#exchange(message, settle).then(settle, (error) => settle(this.#failure(error)));
        }),
    );
  }

  notify(message: Message): Promise<void> {
    return this.#throttle.enqueue(() => discardResponse(this.#throttle.send(() => this.#post(message))));
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    if (session) {
      const headers = { ...this.#headers, ...session };
      await discardResponse(
        this.#endpoint.send({ method: "DELETE", headers, timeoutMs: CLOSE_TIMEOUT_MS, skipQueue: true }),
      );
    }
    this.#endpoint.close();
  }

  #post(message: Message, { skipQueue = false } = {}): Promise<IncomingMessage> {
    if (this.#session && message.protocol) this.#session["mcp-protocol-version"] = message.protocol;
    const headers = {
      ...this.#headers,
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
    });
  }

  /** Calls `settle` with the server's reply. Returns a failure to report if none came. */
  async #exchange(message: Message & { id: RequestId }, settle: (reply: Reply) => void): Promise<Reply> {
    let response = await this.#throttle.send(() => this.#post(message));
    const sessionId = response.headers["mcp-session-id"];
    if (message.method === "initialize" && response.statusCode === 200 && typeof sessionId === "string") {
      this.#session = { "mcp-session-id": sessionId };
    }
    if (response.statusCode === 401 || response.statusCode === 403) {
      return denial(response.resume(), this.#endpoint.url, this.#hasCredentials);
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
      readMessages(response, position, onMessage).catch((error) => {
        // A gateway may cut a stream that the server can resume.
        if (position.lastEventId === undefined || error.code !== "ECONNRESET") throw error;
      });
    await read();

    while (!reply && response.statusCode === 200 && position.lastEventId !== undefined) {
      const { lastEventId, retryMs = RESUME_MS } = position;
      const timeLeft = deadline - performance.now() - retryMs;
      if (timeLeft <= 0) return { type: "timeout" };
      await sleep(retryMs);
      const headers = { ...this.#headers, ...this.#session, "last-event-id": lastEventId };
      response = await this.#throttle.send(() =>
        this.#endpoint.send({ method: "GET", headers, timeoutMs: timeLeft }),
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
    const isUndelivered =
      reply.code === HEADER_MISMATCH
        ? !cannotBeMirrored(message)
        : message.call !== undefined && !isOurs && !MALFORMED.includes(reply.code);
    return isUndelivered ? noAnswer(response, this.#endpoint.url, reply.message) : reply;
  }

  /** A request from the server skips the queue, because the call in flight is waiting for the answer. */
  #answer(request: JsonObject, protocol: string | undefined): void {
    const text = answerTo(request);
    if (text === undefined || this.#answering === MAX_ANSWERS_AT_ONCE) return;
    this.#answering++;
    const posting = this.#post({ method: String(request.method), text, protocol }, { skipQueue: true });
    void discardResponse(posting).finally(() => this.#answering--);
  }

  #failure(error: unknown): Reply {
    if (error instanceof TimeoutError) return { type: "timeout" };
    if (error instanceof RateLimitError || error instanceof TooLargeError) {
      return { type: "undelivered", detail: error.message };
    }
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    return { type: "closed", detail: `at ${shownUrl(this.#endpoint.url)} gave no answer (${cause})` };
  }
}

/** For a message that nothing waits on. If the server is gone, the next request says so. */
async function discardResponse(sending: Promise<IncomingMessage>): Promise<void> {
  (await sending.catch(() => undefined))?.resume();
}
