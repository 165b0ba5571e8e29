import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback server that answers with `handle(seen, response)`, and keeps every request in `seen`. */
export async function scripted(handle, tls) {
  const seen = [];
  const server = (tls ? createTlsServer(tls) : createServer()).on("request", async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    const isJson = body.startsWith("{");
    seen.push({ method, url, headers, body, at: performance.now(), message: isJson && JSON.parse(body) });
    handle(seen.at(-1), response, seen.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}/mcp`, seen };
}
