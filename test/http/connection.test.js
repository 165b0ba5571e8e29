import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { connectHttp, waitForUrl } from "../../src/mcp/http.ts";
import { mirroredHeaders } from "../../src/mcp/http-headers.ts";
import { freePort } from "./port.js";
import { scripted } from "./support.js";

const DONE = { type: "result", result: { done: true } };
const STREAM = { "content-type": "text/event-stream" };
const resultText = (id) => JSON.stringify({ jsonrpc: "2.0", id, result: { done: true } });
const json = (response, status, body, headers) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
const succeed = ({ message }, response) => json(response, 200, resultText(message.id));
const errorText = (id, code) => JSON.stringify({ jsonrpc: "2.0", id, error: { code, message: "No." } });

function open(url, options) {
  const connection = connectHttp(url, { timeoutMs: 20_000, polite: false, ...options });
  onTestFinished(() => connection.close());
  return connection;
}

function call(id = 1, { argumentsText = "{}", inputSchema = {}, name = "t", protocol = "2025-11-25" } = {}) {
  const text = `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"arguments":${argumentsText}}}`;
  return { id, method: "tools/call", text, protocol, call: { tool: { name, inputSchema }, argumentsText } };
}

const initialize = { id: 1, method: "initialize", text: '{"id":1,"method":"initialize"}' };

describe("what is sent", () => {
  test("the text goes as it is, with the user's headers", async () => {
    const { url, seen } = await scripted(succeed);
    const message = call(1, { argumentsText: '{"a": 10.0, "b":9007199254740993,"c":"한"}' });
    expect(await open(url, { headers: { "X-Team": "blue" } }).request(message)).toEqual(DONE);
    expect(seen[0].body).toBe(message.text);
    expect(seen[0].headers).toMatchObject({
      "x-team": "blue",
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "mcp-protocol-version": "2025-11-25",
    });
    expect(seen[0].headers).not.toHaveProperty("mcp-method");
  });

  test("a session is kept, and ended", async () => {
    const { url, seen } = await scripted(({ message }, response) =>
      json(response, 200, resultText(message.id), { "mcp-session-id": "s1" }),
    );
    const connection = open(url);
    await connection.request(initialize);
    await connection.request(call(2));
    await connection.close();
    expect(
      seen.map(({ method, headers }) => [method, headers["mcp-session-id"], headers["mcp-protocol-version"]]),
    ).toEqual([
      ["POST", undefined, undefined],
      ["POST", "s1", "2025-11-25"],
      ["DELETE", "s1", "2025-11-25"],
    ]);
  });

  const mirrored = (argumentsText, name) => {
    const marked = { "x-mcp-header": "V" };
    const inputSchema = { properties: { v: marked, in: { properties: { v: { "x-mcp-header": "Inner" } } } } };
    return mirroredHeaders(call(1, { argumentsText, inputSchema, name, protocol: "2026-07-28" }));
  };

  test.for([
    ['"us-west1"', "us-west1"],
    ["10.0", "10"],
    ["false", "false"],
    ['"Hello, 世界"', "=?base64?SGVsbG8sIOS4lueVjA==?="],
    ['" padded "', "=?base64?IHBhZGRlZCA=?="],
    ['"line1\\nline2"', "=?base64?bGluZTEKbGluZTI=?="],
    ['"=?base64?literal?="', "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?="],
    ['""', "=?base64??="],
    ["9007199254740993", undefined],
    ["null", undefined],
    ["[1]", undefined],
  ])("the argument %s is mirrored as %s", ([text, header]) => {
    expect(mirrored(`{"v":${text}}`)["mcp-param-v"]).toBe(header);
  });

  test("the method, the name and nested arguments are mirrored", () => {
    expect(mirrored('{"in":{"v":7}}', "é")).toEqual({
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": "=?base64?w6k=?=",
      "mcp-param-inner": "7",
    });
  });

  test("any string survives a header", () => {
    const survives = (value) => {
      const header = mirrored(JSON.stringify({ v: value }))["mcp-param-v"];
      const [, base64] = /^=\?base64\?(.*)\?=$/.exec(header) ?? [];
      expect(header).toMatch(/^[\t -~]+$/);
      expect(base64 === undefined ? header.trim() : Buffer.from(base64, "base64").toString()).toBe(value);
    };
    fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: "binary" })), survives), { seed: 1 });
  });

  test("a bad URL or header is refused without repeating it", () => {
    expect(() => open("localhost:3000")).toThrow("must be absolute, and begin with http://");
    expect(() => open("http://127.0.0.1", { headers: { Key: "a\r\nb: c" } })).toThrow(
      /^The header Key has a character that HTTP does not allow\.$/,
    );
  });
});

describe("what comes back", () => {
  test("a stream, cut anywhere, with other events first and no end", async () => {
    const { url } = await scripted(async (_, response) => {
      response.writeHead(200, STREAM);
      const events = `: hi\r\n\r\ndata: {"method":"notifications/message"}\r\n\r\ndata: ${resultText(9)}\n\nevent: message\ndata: {"id":1,\ndata: "result":{"word":"한"}}\n\n`;
      for (const byte of Buffer.from(events))
        await new Promise((next) => response.write(Buffer.of(byte), next));
    });
    expect(await open(url).request(call())).toEqual({ type: "result", result: { word: "한" } });
  });

  test.for([true, false])("the server's own requests are answered (polite: %s)", async (polite) => {
    const waiting = new Map();
    const { url, seen } = await scripted(({ message }, response) => {
      if (message.method) {
        waiting.set(`ask-${message.id}`, () => response.end(`data: ${resultText(message.id)}\n\n`));
        response.writeHead(200, STREAM).write(`data: {"id":"ask-${message.id}","method":"roots/list"}\n\n`);
      } else {
        response.writeHead(202).end();
        waiting.get(message.id)();
      }
    });
    const connection = open(url, { polite });
    const calls = Array.from({ length: polite ? 2 : 20 }, (_, id) => connection.request(call(id)));
    expect(await Promise.all(calls)).toEqual(calls.map(() => DONE));
    expect(seen.at(-1).message.result).toEqual({ roots: [] });
  });

  test("a stream that the server hangs up on is resumed, and the call is not sent again", async () => {
    const { url, seen } = await scripted(({ method }, response) =>
      response
        .writeHead(200, STREAM)
        .end(method === "POST" ? "id: e1\nretry: 10\ndata:\n\n" : `data: ${resultText(1)}\n\n`),
    );
    expect(await open(url).request(call())).toEqual(DONE);
    expect(seen.map(({ method, headers }) => [method, headers["last-event-id"]])).toEqual([
      ["POST", undefined],
      ["GET", "e1"],
    ]);
  });

  test("a numbered stream whose connection is cut is resumed too", async () => {
    const { url, seen } = await scripted(({ method }, response) => {
      response.writeHead(200, STREAM);
      if (method === "GET") response.end(`data: ${resultText(1)}\n\n`);
      else response.write("id: e1\nretry: 10\ndata:\n\n", () => setTimeout(() => response.destroy(), 100));
    });
    expect(await open(url).request(call())).toEqual(DONE);
    expect(seen.map(({ method }) => method)).toEqual(["POST", "GET"]);
  });

  test.for([
    ["a refused initialize", initialize, 400, errorText(null, -32022), { type: "error", code: -32022 }],
    ["a malformed call", call(), 400, errorText(null, -32700), { type: "error", code: -32700 }],
    ["an error for the call", call(), 500, errorText(1, -32603), { type: "error", code: -32603 }],
    ["a header mismatch", call(), 400, errorText(1, -32020), { type: "undelivered" }],
    ["a lost session", call(), 404, errorText(null, -32001), { type: "undelivered" }],
    [
      "a gateway's page",
      call(),
      502,
      "<html>",
      { type: "undelivered", detail: expect.stringContaining("HTTP 502") },
    ],
    ["a wrong path", initialize, 405, "", { detail: expect.stringContaining("(/sse) is not supported") }],
  ])("%s", async ([, message, status, body, expected]) => {
    const { url, seen } = await scripted((_, response) => json(response, status, body));
    expect(await open(url).request(message)).toMatchObject(expected);
    expect(seen).toHaveLength(1);
  });

  test.for([
    ["silence", () => {}, "timeout"],
    ["a stream with no reply", (response) => response.writeHead(200, STREAM).write(": hi\n\n"), "timeout"],
    ["a reset", (response) => response.destroy(), "closed"],
    ["a cut body", (response) => response.writeHead(200).write("{", () => response.destroy()), "closed"],
  ])("after %s the call is not sent again", async ([, misbehave, type]) => {
    const { url, seen } = await scripted((_, response) => misbehave(response));
    expect(await open(url, { timeoutMs: 1500 }).request(call())).toMatchObject({ type });
    expect(seen).toHaveLength(1);
  });

  test("an endless reply is cut off", async () => {
    const { url } = await scripted((_, response) => {
      const pour = () => response.write(Buffer.alloc(1 << 20, "x"));
      response.writeHead(200, STREAM).on("drain", pour).write("data: ", pour);
    });
    expect(await open(url).request(call())).toEqual({
      type: "undelivered",
      detail: "The server's reply is larger than 64 MB.",
    });
  });

  test("a 401 says what is needed, and shows no secret", async () => {
    const challenge = 'Bearer scope="tools", resource_metadata="https://example.invalid/meta"';
    const { url } = await scripted((_, response) =>
      json(response, 401, "", { "www-authenticate": challenge }),
    );
    expect(await open(`${url}?key=hunter2`).request(initialize)).toEqual({
      type: "denied",
      detail: `${url} answered HTTP 401. It asks for: ${challenge}. To sign in, run: argproof login --url ${url}\nOr pass credentials with --header "Authorization: Bearer …", or in the header that the server names.`,
    });
    const { detail } = await open(url, { headers: { Authorization: "Bearer old" } }).request(initialize);
    expect(detail).toContain("Check that the credentials");
  });
});

describe("redirects", () => {
  test("a 307 within the origin is followed, and remembered", async () => {
    const { url, seen } = await scripted((request, response) =>
      request.url === "/mcp"
        ? response.writeHead(307, { location: "/mcp/" }).end()
        : succeed(request, response),
    );
    const connection = open(url);
    expect([await connection.request(call(1)), await connection.request(call(2))]).toEqual([DONE, DONE]);
    expect(seen.map((request) => request.url)).toEqual(["/mcp", "/mcp/", "/mcp/"]);
  });

  test("another origin gets nothing", async () => {
    const other = await scripted(succeed);
    const { url } = await scripted((_, response) => response.writeHead(307, { location: other.url }).end());
    const { detail } = await open(url, { headers: { authorization: "Bearer x" } }).request(call());
    expect(detail).toContain(`a redirect to ${other.url}, which was not followed`);
    expect(other.seen).toEqual([]);
  });

  test.for([
    [303, 1],
    [308, 6],
  ])("a %i to itself ends after %i requests", async ([status, count]) => {
    const { url, seen } = await scripted((_, response) =>
      response.writeHead(status, { location: "/mcp" }).end(),
    );
    expect(await open(url).request(call())).toMatchObject({ type: "undelivered" });
    expect(seen).toHaveLength(count);
  });
});

describe("pace", () => {
  test("polite sends one at a time, five a second at most", async () => {
    let [active, most] = [0, 0];
    const { url } = await scripted((request, response, count) => {
      most = Math.max(most, ++active);
      const answer = () => {
        active--;
        succeed(request, response);
      };
      setTimeout(answer, count === 1 ? 400 : 0);
    });
    const connection = open(url, { polite: true });
    const start = performance.now();
    await Promise.all([1, 2, 3, 4].map((id) => connection.request(call(id))));
    expect(most).toBe(1);
    expect(performance.now() - start).toBeGreaterThanOrEqual(795);
  });

  test("a 429 is sent again once Retry-After has passed", async () => {
    const { url, seen } = await scripted((request, response, count) =>
      count === 1 ? json(response, 429, "", { "retry-after": "2" }) : succeed(request, response),
    );
    expect(await open(url, { polite: true }).request(call())).toEqual(DONE);
    expect(seen[1].at - seen[0].at).toBeGreaterThanOrEqual(2000);
  });

  test.for([
    ["3600", 1, "a pause of 3600 s"],
    ["Fri, 01 Jan 2100 00:00:00 GMT", 1, "over the limit of 60 s"],
    ["0", 4, "429 to 4 tries in a row"],
  ])("with Retry-After: %s, sending stops after %i", async ([retryAfter, count, words]) => {
    const { url, seen } = await scripted((_, response) =>
      json(response, 429, "", { "retry-after": retryAfter }),
    );
    const connection = open(url, { polite: true });
    const stopped = { type: "undelivered", detail: expect.stringContaining(words) };
    expect(await Promise.all([1, 2].map((id) => connection.request(call(id))))).toEqual([stopped, stopped]);
    expect(seen).toHaveLength(count);
  });

  test("closing sends none of the calls that still wait", async () => {
    const { url, seen } = await scripted(() => {});
    const connection = open(url);
    const calls = Array.from({ length: 20 }, (_, id) => connection.request(call(id)));
    await expect.poll(() => seen.length, { timeout: 10_000 }).toBe(8);
    await connection.close();
    expect(new Set((await Promise.all(calls)).map((reply) => reply.type))).toEqual(new Set(["closed"]));
    expect(seen).toHaveLength(8);
  });
});

test("waitForUrl sends nothing, and gives up when the server has ended", async () => {
  const { url, seen } = await scripted(succeed);
  expect(await waitForUrl(url, { timeoutMs: 0, hasEnded: () => false })).toBe(true);
  expect(seen).toEqual([]);
  const silent = `http://127.0.0.1:${await freePort()}`;
  expect(await waitForUrl(silent, { timeoutMs: 600_000, hasEnded: () => true })).toBe(false);
});
