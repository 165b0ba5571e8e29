import http, { type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import { InputError } from "../common/errors.js";
import type { Headers } from "./http-headers.js";

const MAX_REDIRECTS = 5;
const MAX_SOCKETS = 8;
/** Idle sockets are dropped early: a server may close one just as a call goes out, and calls aren't retried. */
const STALE_AFTER_MS = 1000;

export interface Outgoing {
  method: "POST" | "GET" | "DELETE";
  headers: Headers;
  body?: string;
  /** Counts from when the request has a socket, and covers the response's body too. */
  timeoutMs: number;
  /** Use a new socket, because every socket of the pool may be waiting for this message. */
  skipQueue?: boolean;
}

export class TimeoutError extends Error {}

export function parseHttpUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new InputError("The server's URL must be absolute, and begin with http:// or https://.");
}

/** A URL without the parts that may contain a secret. */
export function shownUrl(url: URL): string {
  return url.origin + url.pathname;
}

export function redirectTarget({ statusCode = 0, headers: { location } }: IncomingMessage, from: URL) {
  const isRedirect = statusCode >= 300 && statusCode < 400 && location !== undefined;
  return isRedirect && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
}

/** One URL, and the sockets to its origin. Nothing is ever sent to another origin. */
export class Endpoint {
  readonly #transport: Pick<typeof http, "request" | "Agent">;
  readonly #agent: http.Agent;
  readonly #inFlight = new Set<http.ClientRequest>();
  #isClosed = false;
  #lastUsed = 0;

  constructor(public url: URL) {
    // TLS is slow to load, and most audited servers are on loopback.
    this.#transport = url.protocol === "https:" ? createRequire(import.meta.url)("node:https") : http;
    this.#agent = new this.#transport.Agent({ keepAlive: true, maxSockets: MAX_SOCKETS });
  }

  async send(outgoing: Outgoing): Promise<IncomingMessage> {
    for (let redirects = 0; ; redirects++) {
      const url = this.url;
      const response = await this.#sendOnce(url, outgoing);
      const target = redirectTarget(response, url);
      // Only these two promise that the request was not acted on.
      const mayRepeat = response.statusCode === 307 || response.statusCode === 308;
      if (!mayRepeat || target?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
      response.resume();
      this.url = Object.assign(target, { username: url.username, password: url.password });
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const request of this.#inFlight) request.destroy();
    this.#agent.destroy();
  }

  #sendOnce(url: URL, { method, headers, body, timeoutMs, skipQueue }: Outgoing) {
    if (this.#isClosed) throw new Error("the connection was closed");
    if (this.#inFlight.size === 0 && performance.now() - this.#lastUsed > STALE_AFTER_MS)
      this.#agent.destroy();
    return new Promise<IncomingMessage>((resolve, reject) => {
      let response: IncomingMessage | undefined;
      let timer: NodeJS.Timeout | undefined;
      const request = this.#transport.request(url, {
        method,
        headers,
        agent: skipQueue ? false : this.#agent,
      });
      this.#inFlight.add(request);
      request
        .on("socket", () => {
          timer = setTimeout(() => (response ?? request).destroy(new TimeoutError()), timeoutMs);
        })
        .on("response", (arrived) => {
          response = arrived;
          resolve(arrived);
        })
        .on("error", reject)
        .on("close", () => {
          clearTimeout(timer);
          this.#inFlight.delete(request);
          this.#lastUsed = performance.now();
          reject(new Error("not an HTTP response"));
        })
        .end(body);
    });
  }
}
