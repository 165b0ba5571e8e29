import { Masker } from "../../privacy/masker.js";
import { readLogin, type StoredLogin, writeLogin } from "./store.js";

/** A token this close to its expiry might lapse on the way. */
const EXPIRY_MARGIN_MS = 5000;
/** A refresh that failed is tried again after this long, since `guard` and `record` run for days. */
const RETRY_AFTER_MS = 30_000;

/** A stored login in use: it supplies the access token, renews it, and masks every token that it has had. */
export class Login {
  readonly #server: URL;
  readonly #secrets: string[] = [];
  /** The outcome of renewing each access token, so that concurrent requests share one attempt. */
  readonly #renewals = new Map<string, Promise<string>>();
  #stored!: StoredLogin;
  #masker!: Masker;

  private constructor(server: URL, stored: StoredLogin) {
    this.#server = server;
    this.#use(stored);
  }

  static storedFor(server: URL): Login | undefined {
    const stored = readLogin(server);
    return stored && new Login(server, stored);
  }

  async accessToken(): Promise<string> {
    const { tokens, expiresAt = Number.POSITIVE_INFINITY } = this.#stored;
    const isExpiring = expiresAt - Date.now() < EXPIRY_MARGIN_MS;
    return isExpiring ? this.renew(tokens.access_token) : tokens.access_token;
  }

  /** A token to use in place of `stale`, or `stale` itself if there is none to be had. */
  renew(stale: string): Promise<string> {
    const giveUp = () => {
      setTimeout(() => this.#renewals.delete(stale), RETRY_AFTER_MS).unref();
      // The server's 401 then tells the user to sign in again.
      return stale;
    };
    const renewal = this.#renewals.get(stale) ?? this.#refresh(stale).catch(giveUp);
    this.#renewals.set(stale, renewal);
    return renewal;
  }

  masked(text: string): string {
    return this.#masker.json(text);
  }

  async #refresh(stale: string): Promise<string> {
    // Another process may have refreshed it already, and a refresh token often works only once.
    const latest = readLogin(this.#server);
    if (latest === undefined) return stale;
    if (latest.tokens.access_token !== stale) return this.#use(latest);
    const { refreshed } = await import("./grant.js");
    const login = await refreshed(this.#server, latest);
    writeLogin(this.#server, login);
    return this.#use(login);
  }

  #use(login: StoredLogin): string {
    const { access_token: accessToken, refresh_token: refreshToken = "" } = login.tokens;
    this.#stored = login;
    this.#secrets.push(accessToken, refreshToken);
    this.#masker = new Masker(this.#secrets);
    return accessToken;
  }
}
