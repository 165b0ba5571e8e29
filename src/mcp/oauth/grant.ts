// The official client's auth() does the OAuth work. This file gives it somewhere to keep its state.
import { type AuthOptions, auth, type OAuthClientProvider } from "@modelcontextprotocol/client";
import { shownUrl } from "../http-url.js";
import { oauthFetch } from "./fetch.js";
import type { Grant, StoredLogin } from "./store.js";

/** One attempt to get tokens. It is done after one step, or after two with the browser in between. */
export class TokenRequest {
  /** The page where the user signs in, once a step has asked for that. */
  signInPage: URL | undefined;
  /** Ties the browser's redirect to this attempt. */
  readonly state = crypto.randomUUID();
  readonly #server: URL;
  readonly #grant: Grant;
  #codeVerifier = "";

  constructor(server: URL, grant: Grant) {
    this.#server = server;
    this.#grant = { ...grant };
  }

  /** Returns the login, or undefined where the user has to visit `signInPage` first. */
  async step(options: Partial<AuthOptions> = {}): Promise<StoredLogin | undefined> {
    const { scope } = this.#grant;
    const request = { serverUrl: shownUrl(this.#server), scope, fetchFn: oauthFetch, ...options };
    if ((await auth(this.#provider(), request)) === "REDIRECT") return undefined;
    const { client, hasOwnSecret } = this.#grant;
    const storedClient = hasOwnSecret && client ? { ...client, client_secret: undefined } : client;
    return { ...this.#grant, client: storedClient } as StoredLogin;
  }

  #provider(): OAuthClientProvider {
    const grant = this.#grant;
    const { redirectUrl } = grant;
    return {
      redirectUrl,
      sdkLogger: {},
      clientMetadata: {
        client_name: "argproof",
        redirect_uris: redirectUrl ? [redirectUrl] : [],
        grant_types: redirectUrl ? ["authorization_code", "refresh_token"] : ["client_credentials"],
      },
      state: () => this.state,
      clientInformation: () =>
        grant.hasOwnSecret && grant.client
          ? { ...grant.client, client_secret: process.env.ARGPROOF_CLIENT_SECRET }
          : grant.client,
      saveClientInformation: (client) => {
        grant.client = client;
      },
      discoveryState: () => grant.discovery,
      saveDiscoveryState: (discovery) => {
        grant.discovery = discovery;
      },
      tokens: () => grant.tokens,
      saveTokens: (tokens) => {
        grant.tokens = tokens;
        grant.expiresAt = tokens.expires_in ? Date.now() + tokens.expires_in * 1000 : undefined;
      },
      codeVerifier: () => this.#codeVerifier,
      saveCodeVerifier: (verifier) => {
        this.#codeVerifier = verifier;
      },
      redirectToAuthorization: (page) => {
        this.signInPage = page;
      },
      prepareTokenRequest: (scope) =>
        redirectUrl
          ? undefined
          : new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
    };
  }
}

/** New tokens, with no browser. The stored discovery keeps the request to the authorization server of the login. */
export async function refreshed(server: URL, login: StoredLogin): Promise<StoredLogin> {
  return (await new TokenRequest(server, login).step()) ?? login;
}
