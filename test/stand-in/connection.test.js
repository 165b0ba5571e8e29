import { once } from "node:events";
import { connect } from "node:http2";
import { createConnection, createServer } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { peek, serve } from "../../src/stand-in/connection.js";

async function listen() {
  const requests = [];
  const caller = {
    scheme: "http",
    answer: (request) => requests.push(request) && { status: 200, body: "{}" },
  };
  const server = createServer((socket) => peek(socket, 80, (start) => serve(socket, start, caller)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { requests, port: server.address().port };
}

test.for([
  ["a query", "/search?q=회의", "", { target: "GET http://shop/search?q=회의" }],
  ["a header", "/", "X-Title: 회의\r\n", { headers: { "x-title": "회의" } }],
])("unescaped UTF-8 in %s is recorded as it was sent, and answered", async ([, url, header, expected]) => {
  const { requests, port } = await listen();
  const client = createConnection(port, "127.0.0.1");
  client.write(`GET ${url} HTTP/1.1\r\nHost: shop\r\n${header}Connection: close\r\n\r\n`);
  expect(await text(client)).toMatch(/^HTTP\/1.1 200 .*\r\n\r\n\{\}$/s);
  expect(requests).toMatchObject([expected]);
});

test("a gRPC call over plain HTTP/2 is recorded, and gets an empty message", async () => {
  const { requests, port } = await listen();
  const client = connect(`http://127.0.0.1:${port}`);
  onTestFinished(() => client.close());

  const headers = {
    ":method": "POST",
    ":authority": "orders",
    ":path": "/shop.Orders/Get",
    "content-type": "application/grpc",
  };
  const call = client.request(headers).end("order-7");
  const [[trailers], message] = await Promise.all([once(call, "trailers"), buffer(call)]);
  expect([trailers["grpc-status"], [...message]]).toEqual(["0", [0, 0, 0, 0, 0]]);
  expect(requests).toEqual([
    {
      kind: "http",
      target: "POST http://orders/shop.Orders/Get",
      headers: { "content-type": "application/grpc" },
      body: "order-7",
    },
  ]);
});
