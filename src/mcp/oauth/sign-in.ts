import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { InputError, messageOf } from "../../common/errors.js";
import { Masker } from "../../privacy/masker.js";
import { isLoopback, shownUrl } from "../http-url.js";
import { initializeText } from "../messages.js";
import { oauthFetch } from "./fetch.js";
import { TokenRequest } from "./grant.js";
import { listenForRedirect } from "./redirect.js";
import { type Grant, type StoredLogin, writeLogin } from "./store.js";

/** The library's message may quote a whole error page. */
const LONGEST_CAUSE = 300;
const NO_REGISTRATION =
  "If you have registered a client yourself, name it with --client-id. If the server takes an API key, pass that with --header and don't sign in.";

export interface SignInOptions {
  /** A client that is registered already, for the sign-in through the browser. */
  clientId?: string;
  scope?: string;
  /** The redirect's port, where the client's registration fixes it. */
  port?: number;
  /** Shows the user the page on which to sign in. */
  showPage(url: string): void;
}

/** Signs in, through the browser or with client credentials from the environment, and stores the login. */
export async function signIn(server: URL, options: SignInOptions): Promise<void> {
  if (!isConfidential(server)) {
    throw new InputError(
      "argproof signs in only over https, or on this machine. Plain http would expose the token.",
    );
  }
  const { ARGPROOF_CLIENT_ID: idVariable, ARGPROOF_CLIENT_SECRET: secret = "" } = process.env;
  const clientId = options.clientId ?? idVariable;
  if (secret && !clientId)
    throw new InputError("ARGPROOF_CLIENT_SECRET is set, but ARGPROOF_CLIENT_ID is not.");
  try {
    const { resourceMetadataUrl, scope } = await challengeOf(server);
    const grant: Grant = {
      scope: options.scope ?? scope,
      client: clientId ? { client_id: clientId } : undefined,
      hasOwnSecret: secret !== "",
    };
    const login =
      secret && options.clientId === undefined
        ? await new TokenRequest(server, grant).step({ resourceMetadataUrl })
        : await throughBrowser(server, grant, resourceMetadataUrl, options);
    writeLogin(server, login as StoredLogin);
  } catch (error) {
    const cause = new Masker([secret]).text(messageOf(error)).split("\n")[0]?.slice(0, LONGEST_CAUSE);
    const advice = /registration/i.test(cause ?? "") ? `\n${NO_REGISTRATION}` : "";
    throw new InputError(`Can't sign in to ${shownUrl(server)}. ${cause}${advice}`);
  }
}

function isConfidential(url: URL): boolean {
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
}

/** What the server says when it gets no credentials: where its metadata is, and which scope it wants. */
async function challengeOf(server: URL) {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const url = shownUrl(server) + server.search;
  const post = (body: string) => oauthFetch(url, { method: "POST", headers, body });
  const response = await post(initializeText(1));
  // Some servers let anyone connect, and ask for credentials only after that.
  return extractWWWAuthenticateParams(
    response.ok ? await post('{"jsonrpc":"2.0","id":2,"method":"tools/list"}') : response,
  );
}

async function throughBrowser(
  server: URL,
  grant: Grant,
  resourceMetadataUrl: URL | undefined,
  { port, showPage }: SignInOptions,
): Promise<StoredLogin | undefined> {
  const redirect = await listenForRedirect(port);
  try {
    const request = new TokenRequest(server, { ...grant, redirectUrl: redirect.url });
    await request.step({ resourceMetadataUrl });
    const page = request.signInPage as URL;
    // The server chose this address, and the system would open any kind.
    if (!isConfidential(page)) throw new Error("Its sign-in page is not an https URL.");
    const arriving = redirect.waitFor(request.state);
    showPage(page.href);
    const query = await arriving;
    const authorizationCode = query.get("code");
    if (authorizationCode === null)
      throw new Error(`The sign-in was refused: ${query.get("error_description") ?? query.get("error")}`);
    return await request.step({ authorizationCode, iss: query.get("iss") ?? undefined });
  } finally {
    redirect.close();
  }
}
