import http, { type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import type { Headers } from "./http-headers.js";
import { isLoopback } from "./http-url.js";

const MAX_SOCKETS = 8;
/** Idle sockets are dropped early: a server may close one just as a call goes out, and calls aren't retried. */
const STALE_AFTER_MS = 1000;

export interface Outgoing {
  method: string;
  headers: Headers;
  body?: string;
  /** Counts from when the request has a socket, and covers the response's body too. Absent for an open stream. */
  timeoutMs?: number;
  /** Use a new socket, because every socket of the pool may be waiting for this message. */
  skipQueue?: boolean;
  signal?: AbortSignal;
}

export class TimeoutError extends Error {}

/** Opens a TCP connection in a network other than argproof's own. */
export type Dial = (host: string, port: number) => Promise<Socket>;

export interface SocketOptions {
  noProxy?: boolean;
  maxSockets?: number;
  dial?: Dial;
}

interface Agents {
  pooled: http.Agent;
  /** `false` makes Node open a socket for one request. */
  single: http.Agent | false;
}

/** The sockets to one origin, through the proxy that the environment names for it. */
export class Sockets {
  readonly #transport: Pick<typeof http, "request" | "Agent">;
  readonly #proxy: string;
  readonly #maxSockets: number;
  readonly #dial: Dial | undefined;
  readonly #closing = new AbortController();
  readonly #inFlight = new Set<http.ClientRequest>();
  #agents: Promise<Agents> | undefined;
  #pooledRequests = 0;
  #lastUsed = 0;

  constructor(origin: URL, { noProxy, dial, maxSockets = MAX_SOCKETS }: SocketOptions = {}) {
    this.#maxSockets = maxSockets;
    this.#dial = dial;
    const isTls = origin.protocol === "https:";
    // TLS is slow to load, and most audited servers are on loopback.
    this.#transport = isTls ? createRequire(import.meta.url)("node:https") : http;
    // Plain HTTP to this machine must not leave it, since a proxy could read its credentials.
    this.#proxy = noProxy || dial || (!isTls && isLoopback(origin)) ? "" : getProxyForUrl(origin.href);
  }

  async send(
    url: URL,
    { method, headers, body, timeoutMs, skipQueue, signal }: Outgoing,
  ): Promise<IncomingMessage> {
    this.#agents ??= this.#makeAgents(url);
    const { pooled, single } = await this.#agents;
    if (this.#closing.signal.aborted) throw new Error("the connection was closed");
    if (this.#pooledRequests === 0 && performance.now() - this.#lastUsed > STALE_AFTER_MS) pooled.destroy();
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined;
      let timer: NodeJS.Timeout | undefined;
      const request = this.#transport.request(url, {
        method,
        headers,
        signal,
        agent: skipQueue ? single : pooled,
      });
      const fail = (error: Error) => {
        (response ?? request).destroy(error);
        // A request that has no socket yet would not report the error.
        reject(error);
      };
      const startTimer = () => {
        clearTimeout(timer);
        if (timeoutMs !== undefined) timer = setTimeout(() => fail(new TimeoutError()), timeoutMs);
      };
      // A proxy may stall before it gives us a socket.
      if (this.#proxy) startTimer();
      this.#inFlight.add(request);
      if (!skipQueue) this.#pooledRequests++;
      request
        .on("socket", startTimer)
        .on("proxyConnect", ({ statusCode }) => {
          // The agent would pass the proxy's refusal off as the server's response.
          if (statusCode !== 200) fail(new Error(`the proxy refused with HTTP ${statusCode}`));
        })
        .on("response", (arrived) => {
          response = arrived;
          resolve(arrived);
        })
        .on("error", (error) => {
          reject(explained(error, this.#proxy !== ""));
        })
        .on("close", () => {
          clearTimeout(timer);
          this.#inFlight.delete(request);
          if (!skipQueue) {
            this.#pooledRequests--;
            this.#lastUsed = performance.now();
          }
          reject(new Error("not an HTTP response"));
        })
        .end(body);
    });
  }

  close(): void {
    for (const request of this.#inFlight) request.destroy();
    this.#closing.abort();
    this.#agents?.then(({ pooled }) => pooled.destroy()).catch(() => {});
  }

  #dialling(dial: Dial, options: http.AgentOptions): http.Agent {
    const agent = new this.#transport.Agent(options);
    const secure = agent.createConnection.bind(agent);
    agent.createConnection = (target, done) => {
      dial(String(target.host), Number(target.port))
        .then((socket) =>
          this.#transport === http ? socket : secure({ ...target, socket } as typeof target),
        )
        .then(
          (socket) => done?.(null, socket as Socket),
          (error) => done?.(error, undefined as never),
        );
      return undefined;
    };
    return agent;
  }

  async #makeAgents(url: URL): Promise<Agents> {
    const pool = { keepAlive: true, maxSockets: this.#maxSockets };
    if (this.#dial)
      return { pooled: this.#dialling(this.#dial, pool), single: this.#dialling(this.#dial, {}) };
    if (!this.#proxy) return { pooled: new this.#transport.Agent(pool), single: false };
    const { proxyAgent } = await import("./http-proxy.js");
    const { signal } = this.#closing;
    return {
      pooled: proxyAgent(this.#proxy, url, { ...pool, signal }),
      single: proxyAgent(this.#proxy, url, { signal }),
    };
  }
}

function explained({ message, code = "" }: NodeJS.ErrnoException, hasProxy: boolean): Error {
  const isUntrusted = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(code);
  const advice = isUntrusted
    ? "; to trust a private authority, name its certificate in NODE_EXTRA_CA_CERTS"
    : "";
  return new Error(`${hasProxy ? "through the proxy: " : ""}${message || code}${advice}`);
}
