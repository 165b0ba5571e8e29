import { expect, onTestFinished, test } from "vitest";
import { Client } from "../../src/mcp/client.ts";
import { connectHttp } from "../../src/mcp/http.ts";
import { scripted } from "./support.js";

const TOOL = { name: "t", inputSchema: {} };
const json = (response, status, body, headers) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** A server that forgets its sessions after each call for which `forgets(calls)` is true. */
async function forgetful(forgets, { status = 404, onStream } = {}) {
  const sessions = new Set();
  const counts = { sessions: 0, calls: 0 };
  const { url, seen } = await scripted(({ method, message, headers }, response) => {
    if (method === "GET" && onStream) return onStream(response);
    if (method !== "POST") return response.writeHead(405).end();
    if (message.method === "initialize") {
      const id = `s${++counts.sessions}`;
      sessions.add(id);
      if (forgets(undefined)) sessions.clear();
      return json(response, 200, { id: message.id, result: {} }, { "mcp-session-id": id });
    }
    // As the Python SDK says it: the code is that of a malformed request.
    const error = { code: -32600, message: "Session not found" };
    if (!sessions.has(headers["mcp-session-id"]))
      return json(response, status, { id: "server-error", error });
    if (message.method !== "tools/call") return response.writeHead(202).end();
    json(response, 200, { id: message.id, result: { content: [] } });
    if (forgets(++counts.calls)) sessions.clear();
  });
  const connection = connectHttp(url, { timeoutMs: 20_000, polite: false });
  onTestFinished(() => connection.close());
  const client = new Client(connection);
  await client.open();
  return { counts, seen, call: async () => (await client.callTool(TOOL, "{}").reply).type };
}

test("a lost session is opened again, once for all the calls under way, and each call runs once", async () => {
  const { counts, seen, call } = await forgetful((calls) => calls === 1);
  await call();
  expect(await Promise.all(Array.from({ length: 20 }, call))).toEqual(Array(20).fill("result"));
  expect(counts).toEqual({ sessions: 2, calls: 21 });
  const inSecond = seen.filter(({ headers, message }) => message && headers["mcp-session-id"] === "s2");
  expect(inSecond[0].message.method).toBe("notifications/initialized");
});

test("a server that loses every session gives no verdict, after three new ones", async () => {
  const { counts, call } = await forgetful(() => true);
  expect([await call(), counts]).toEqual(["undelivered", { sessions: 4, calls: 0 }]);
});

test("a 400 about the session is no verdict either", async () => {
  const { call } = await forgetful((calls) => calls === 1, { status: 400 });
  expect([await call(), await call()]).toEqual(["result", "undelivered"]);
});

test("a request that belongs to no call is answered", async () => {
  const onStream = (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .write('data: {"id":"r","method":"roots/list"}\n\n');
  const { seen } = await forgetful(() => false, { onStream });
  const answer = () => seen.find(({ message }) => message.id === "r")?.message.result;
  await expect.poll(answer, { timeout: 60_000 }).toEqual({ roots: [] });
});
