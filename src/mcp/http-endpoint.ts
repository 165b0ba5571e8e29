import type { IncomingMessage } from "node:http";
import { isSecretName } from "../privacy/credentials.js";
import type { Headers } from "./http-headers.js";
import { type Outgoing, type SocketOptions, Sockets } from "./http-sockets.js";
import { redirectTarget } from "./http-url.js";
import { Login } from "./oauth/login.js";

const MAX_REDIRECTS = 5;

export interface EndpointOptions extends SocketOptions {
  /** Sent with every request. Credentials among them take the place of a stored login. */
  headers?: Headers;
}

/** One URL, with the user's credentials for it. Nothing is ever sent to another origin. */
export class Endpoint {
  readonly credentials: "given" | "login" | "none";
  /** The URL as the user named it. `url` follows redirects. */
  readonly namedUrl: URL;
  readonly #headers: Headers;
  readonly #sockets: Sockets;
  readonly #login: Login | undefined;

  constructor(
    public url: URL,
    { headers = {}, ...route }: EndpointOptions = {},
  ) {
    const isGiven = url.username !== "" || Object.keys(headers).some(isSecretName);
    this.#login = isGiven ? undefined : Login.storedFor(url);
    this.credentials = isGiven ? "given" : this.#login ? "login" : "none";
    this.namedUrl = url;
    this.#headers = headers;
    this.#sockets = new Sockets(url, route);
  }

  async send(outgoing: Outgoing): Promise<IncomingMessage> {
    if (this.#login === undefined) return this.#sendFollowing(outgoing);
    const token = await this.#login.accessToken();
    const response = await this.#sendFollowing(outgoing, token);
    // A 401 means that nothing ran, so the request may be repeated.
    const renewed = response.statusCode === 401 ? await this.#login.renew(token) : token;
    if (renewed === token) return response;
    response.resume();
    return this.#sendFollowing(outgoing, renewed);
  }

  /** Text from the server, without the login's tokens. JSON stays JSON. */
  masked(text: string): string {
    return this.#login?.masked(text) ?? text;
  }

  close(): void {
    this.#sockets.close();
  }

  async #sendFollowing(outgoing: Outgoing, token?: string): Promise<IncomingMessage> {
    const headers = { ...this.#headers, ...outgoing.headers };
    if (token !== undefined) headers.authorization = `Bearer ${token}`;
    for (let redirects = 0; ; redirects++) {
      const url = this.url;
      const response = await this.#sockets.send(url, { ...outgoing, headers });
      const target = redirectTarget(response, url);
      // Only these two promise that the request was not acted on.
      const mayRepeat = response.statusCode === 307 || response.statusCode === 308;
      if (!mayRepeat || target?.origin !== url.origin || redirects === MAX_REDIRECTS) return response;
      response.resume();
      this.url = Object.assign(target, { username: url.username, password: url.password });
    }
  }
}
