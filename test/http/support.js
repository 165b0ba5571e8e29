import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback server that answers with `handle(seen, response)`, and keeps every request in `seen`. */
export async function scripted(handle) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    seen.push({ method, url, headers, body, at: performance.now(), message: body && JSON.parse(body) });
    handle(seen.at(-1), response, seen.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, seen };
}
