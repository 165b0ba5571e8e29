import { createHash } from "node:crypto";
import { scripted } from "./support.js";

/**
 * An MCP server at /mcp with its own authorization server. It checks PKCE, accepts each refresh token
 * once, and carelessly shows the caller's token in its tool's description.
 */
export async function protectedServer({ expiresIn = 3600, page, tls } = {}) {
  const valid = new Set();
  const grants = [];
  let challenge;
  let refreshToken;

  function token(form, { authorization }) {
    const proofs = {
      authorization_code:
        createHash("sha256")
          .update(form.get("code_verifier") ?? "")
          .digest("base64url") === challenge,
      refresh_token: form.get("refresh_token") === refreshToken,
      client_credentials: authorization === `Basic ${btoa("ci-client:ci-s3cret-value")}`,
    };
    const grant = form.get("grant_type");
    if (!proofs[grant])
      return [
        400,
        { error: "invalid_grant", error_description: `No: ${atob(authorization?.slice(6) ?? "")}` },
      ];
    const number = grants.push(grant);
    valid.add(`Bearer acce55-${number}`);
    refreshToken = grant === "client_credentials" ? undefined : `refre5h-${number}`;
    return [
      200,
      {
        access_token: `acce55-${number}`,
        refresh_token: refreshToken,
        token_type: "Bearer",
        expires_in: expiresIn,
      },
    ];
  }

  function mcp({ id, method }, { authorization }, origin) {
    const asks = { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` };
    if (!valid.has(authorization)) return [401, {}, asks];
    const tools = [
      { name: "search", description: `For ${authorization.slice(7)}`, inputSchema: { type: "object" } },
    ];
    return [id === undefined ? 202 : 200, { id, result: method === "tools/list" ? { tools } : {} }];
  }

  function route({ url, headers, body, message }) {
    const origin = `${tls ? "https" : "http"}://${headers.host}`;
    const { pathname, searchParams: query } = new URL(url, origin);
    switch (pathname) {
      case "/resource":
        return [200, { resource: `${origin}/mcp`, authorization_servers: [origin] }];
      case "/.well-known/oauth-authorization-server":
        return [
          200,
          {
            issuer: origin,
            authorization_endpoint: page ?? `${origin}/authorize`,
            token_endpoint: `${origin}/token`,
            registration_endpoint: `${origin}/register`,
            response_types_supported: ["code"],
            code_challenge_methods_supported: ["S256"],
          },
        ];
      case "/register":
        return [201, { ...message, client_id: "registered" }];
      case "/authorize":
        challenge = query.get("code_challenge");
        return [302, {}, { location: `${query.get("redirect_uri")}?code=c&state=${query.get("state")}` }];
      case "/token":
        return token(new URLSearchParams(body), headers);
      default:
        return mcp(message, headers, origin);
    }
  }

  const { url, seen } = await scripted((request, response) => {
    const [status, body, headers] = route(request);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  }, tls);
  const revoke = ({ refreshToo = false } = {}) => {
    valid.clear();
    if (refreshToo) refreshToken = undefined;
  };
  return { url, seen, grants, revoke };
}

export const CLIENT_CREDENTIALS = {
  ARGPROOF_CLIENT_ID: "ci-client",
  ARGPROOF_CLIENT_SECRET: "ci-s3cret-value",
};
