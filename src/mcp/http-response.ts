import type { IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { shellLine } from "../common/shell.js";
import type { Endpoint } from "./http-endpoint.js";
import { redirectTarget, shownUrl } from "./http-url.js";
import { MAX_LINE_LENGTH } from "./lines.js";
import type { Reply } from "./types.js";

export class TooLargeError extends Error {}

/** Where an event stream stopped. A server that numbers its events may hang up and be asked for the rest. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

/** Passes on the text of each message as it arrives, from a JSON body or an event stream. */
export async function readMessages(
  response: IncomingMessage,
  position: StreamPosition,
  deliver: (text: string) => void,
): Promise<void> {
  if (!/^text\/event-stream/i.test(response.headers["content-type"] ?? "")) {
    const pieces: string[] = [];
    await readBody(response, (piece) => pieces.push(piece));
    return deliver(pieces.join(""));
  }
  const parser = createParser({
    onEvent({ id, event = "message", data }) {
      if (id) position.lastEventId = id;
      if (event === "message") deliver(data);
    },
    onRetry(milliseconds) {
      position.retryMs = milliseconds;
    },
  });
  await readBody(response, parser.feed);
}

async function readBody(response: IncomingMessage, onPiece: (text: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > MAX_LINE_LENGTH) {
      throw new TooLargeError(`The server's reply is larger than ${MAX_LINE_LENGTH >> 20} MB.`);
    }
    onPiece(decoder.decode(chunk, { stream: true }));
  }
}

/** Explains a 401 or 403, and which credentials the server asks for. */
export function denial(response: IncomingMessage, endpoint: Endpoint): Reply {
  const challenge = response.headers["www-authenticate"];
  const asks = challenge === undefined ? "" : ` It asks for: ${challenge}.`;
  const detail = `${answered(response, endpoint.url)}.${asks} ${adviceOn(response, endpoint)}`;
  return { type: "denied", detail: endpoint.masked(detail) };
}

function adviceOn({ statusCode, headers }: IncomingMessage, { credentials, namedUrl }: Endpoint): string {
  if (credentials === "given")
    return "Check that the credentials in the headers are current, and allow this.";
  const challenge = headers["www-authenticate"] ?? "";
  const scope = statusCode === 403 ? /\bscope="([^"]+)"/.exec(challenge)?.[1] : undefined;
  const login = shellLine([
    "argproof",
    "login",
    "--url",
    shownUrl(namedUrl),
    ...(scope ? ["--scope", scope] : []),
  ]);
  if (credentials === "login") {
    if (statusCode === 401) return `The stored login is no longer accepted. Run: ${login}`;
    return `The stored login does not allow this.${scope ? ` Run: ${login}` : ""}`;
  }
  const scheme = /^[\w-]+/.exec(challenge)?.[0] ?? "Bearer";
  const header = `credentials with --header "Authorization: ${scheme} …", or in the header that the server names.`;
  return /^bearer$/i.test(scheme) ? `To sign in, run: ${login}\nOr pass ${header}` : `Pass ${header}`;
}

/** Explains a response with no reply to the request. `errorText` is an unrelated error in its body. */
export function noAnswer(response: IncomingMessage, url: URL, errorText?: string): Reply {
  const reason = errorText === undefined ? hint(response, url) : `: ${errorText}`;
  return { type: "undelivered", detail: answered(response, url) + reason };
}

function answered({ statusCode }: IncomingMessage, url: URL): string {
  return `${shownUrl(url)} answered HTTP ${statusCode}`;
}

function hint(response: IncomingMessage, url: URL): string {
  const target = redirectTarget(response, url);
  if (target)
    return `, a redirect to ${shownUrl(target)}, which was not followed. If you trust it, use that URL.`;
  if (response.statusCode === 404 || response.statusCode === 405) {
    return ". Check the path, which is often /mcp. The old HTTP+SSE transport (/sse) is not supported.";
  }
  return ` (${response.headers["content-type"] ?? "no content type"}) with no JSON-RPC reply.`;
}
