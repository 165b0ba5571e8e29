import { once } from "node:events";
import { connect } from "node:http2";
import { createServer } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { peek, serve } from "../../src/stand-in/connection.js";

test("a gRPC call over plain HTTP/2 is recorded, and gets an empty message", async () => {
  const requests = [];
  const caller = {
    scheme: "http",
    answer: (request) => requests.push(request) && { status: 200, body: "{}" },
  };
  const server = createServer((socket) => peek(socket, 80, (start) => serve(socket, start, caller)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = connect(`http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => [client.close(), server.close()]);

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
