import { type Outgoing, Sockets, TimeoutError } from "../http-sockets.js";
import { redirectTarget, shownUrl } from "../http-url.js";

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 5;
const MAX_BYTES = 1 << 20;

/** `fetch` for the OAuth library. Node's own ignores the proxy variables, and has no limit on size. */
export async function oauthFetch(input: string | URL, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const outgoing = {
    method: request.method,
    headers: Object.fromEntries(request.headers),
    body: await request.text(),
    timeoutMs: TIMEOUT_MS,
  };
  // Only discovery may be redirected. A POST carries credentials.
  const isFollowed = request.method === "GET" && request.redirect === "follow";
  return fetchFollowing(new URL(input), outgoing, isFollowed ? MAX_REDIRECTS : 0);
}

async function fetchFollowing(url: URL, outgoing: Outgoing, redirectsLeft: number): Promise<Response> {
  const sockets = new Sockets(url);
  try {
    const response = await sockets.send(url, outgoing);
    const target = redirectTarget(response, url);
    if (target?.origin === url.origin && redirectsLeft > 0)
      return await fetchFollowing(target, outgoing, redirectsLeft - 1);
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) throw new Error(`its answer is larger than ${MAX_BYTES >> 20} MB`);
      chunks.push(chunk);
    }
    const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
    return new Response(bytes > 0 ? Buffer.concat(chunks) : null, { status: response.statusCode, headers });
  } catch (error) {
    const cause = error instanceof TimeoutError ? "it did not answer in time" : (error as Error).message;
    throw new Error(`Can't reach ${shownUrl(url)}: ${cause}`);
  } finally {
    sockets.close();
  }
}
