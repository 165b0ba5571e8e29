// Speaks HTTP/1.1 and HTTP/2 on a connection, whether that is a real socket or a stream in memory.
import { isUtf8 } from "node:buffer";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import { Duplex } from "node:stream";
import type { Effect } from "../run/types.js";
import type { Answer } from "./answers.js";
import { isServicePort, isWebPort } from "./ports.js";

export interface Caller {
  scheme: "http" | "https";
  /** For a client that can't say which call a later request on the same connection belongs to. */
  closesAfterRequest?: boolean;
  answer(request: Effect, version: 1 | 2): Answer | undefined;
  onUnknownProtocol(): void;
}

const HTTP2_PREFACE = "PRI ";
const REQUEST_LINE = /^(?!CONNECT )[A-Z]{3,10} (\/|\*|http)/;
/** These describe the transfer, and can't carry an argument. */
const TRANSPORT_HEADER = /^(:.*|host|connection|keep-alive|content-length|transfer-encoding|te)$/;
const MAX_BODY_BYTES = 2 ** 24;
/** In some protocols the client waits for a greeting. The wait counts timer ticks, so load can't cut it short. */
const GREETING = { tickMs: 50, ticks: 20 };

/** Calls `listener` with the client's first bytes and leaves them unread, or with none if the client stays silent. */
export function peek(connection: Duplex, port: number | undefined, listener: (start: string) => void): void {
  let ticks = 0;
  if (isServicePort(port)) return void setImmediate(listener, "");
  const onData = (bytes: Buffer) => {
    clearInterval(silence);
    connection.pause().unshift(bytes);
    listener(bytes.toString("latin1", 0, 16));
  };
  const onTick = () => {
    if (++ticks < GREETING.ticks) return;
    clearInterval(silence);
    connection.off("data", onData);
    listener("");
  };
  const silence = isWebPort(port) ? undefined : setInterval(onTick, GREETING.tickMs);
  connection.once("data", onData).once("close", () => clearInterval(silence));
}

const callers = new WeakMap<Duplex, Caller>();
let http1: Server | undefined;

/** Serves a connection that began with `start`, as `peek` gave it. A server that makes no request loads no HTTP. */
export function serve(connection: Duplex, start: string, caller: Caller): void {
  if (start.startsWith(HTTP2_PREFACE)) {
    const http2 = process
      .getBuiltinModule("node:http2")
      .createServer((request, response) => handle(request, response, caller));
    // Given a real socket, Node would read past the stream, and miss the bytes that `peek` put back.
    http2.emit(
      "connection",
      Duplex.from({ readable: connection, writable: connection }).on("error", () => {}),
    );
  } else if (REQUEST_LINE.test(start)) {
    http1 ??= process
      .getBuiltinModule("node:http")
      .createServer(
        { maxHeaderSize: MAX_BODY_BYTES, requireHostHeader: false, keepAliveTimeout: 0 },
        (request, response) => handle(request, response, callers.get(request.socket) as Caller),
      )
      .on("clientError", handleUnparsed);
    callers.set(connection, caller);
    http1.emit("connection", connection);
    connection.resume();
  } else caller.onUnknownProtocol();
}

function handle(
  request: IncomingMessage | Http2ServerRequest,
  response: ServerResponse | Http2ServerResponse,
  caller: Caller,
): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  });
  request.on("end", () => {
    const version = request.httpVersionMajor === 2 ? 2 : 1;
    const answer = caller.answer(actionOf(request, caller, Buffer.concat(chunks).toString()), version);
    if (answer === undefined) return;
    if (request.headers["content-type"]?.startsWith("application/grpc")) return answerGrpc(response, answer);
    if (version === 1 && caller.closesAfterRequest) response.setHeader("connection", "close");
    response.statusCode = answer.status;
    response.setHeader("content-type", "application/json");
    response.end(answer.body);
  });
}

function actionOf(request: IncomingMessage | Http2ServerRequest, { scheme }: Caller, body: string): Effect {
  const { method, url = "", headers } = request;
  // A request to a proxy names the whole URL.
  const origin = url.startsWith("/") ? `${scheme}://${headers[":authority"] ?? headers.host}` : "";
  const own = Object.entries(headers).filter(([name]) => !TRANSPORT_HEADER.test(name));
  return {
    kind: "http",
    target: `${method} ${origin}${url}`,
    headers: Object.fromEntries(own.map(([name, value]) => [name, asUtf8(String(value))])),
    body,
  };
}

/** Node reads a header as Latin-1, which would garble text that went out intact. */
function asUtf8(header: string): string {
  const bytes = Buffer.from(header, "latin1");
  return isUtf8(bytes) ? bytes.toString() : header;
}

/** Go sends a query's letters unescaped, which Node's parser refuses. The request was made all the same. */
function handleUnparsed({ rawPacket }: Error & { rawPacket?: Buffer }, connection: Duplex): void {
  const head = /^([A-Z]+) (\/.*) HTTP\/1\.1\r\n(?:.+\r\n)*?host: *(.*)/i.exec(String(rawPacket));
  const caller = callers.get(connection) as Caller;
  const [, method, url, host] = head ?? [];
  const answer =
    head && caller.answer({ kind: "http", target: `${method} ${caller.scheme}://${host}${url}` }, 1);
  if (!answer) return void connection.destroy();
  connection.end(
    `HTTP/1.1 ${answer.status} \r\ncontent-type: application/json\r\nconnection: close\r\n\r\n${answer.body}`,
  );
}

/** An empty message is valid for every protobuf type. */
function answerGrpc(response: ServerResponse | Http2ServerResponse, { status }: Answer): void {
  const [emptyMessage, ok, invalidArgument] = ["\0\0\0\0\0", "0", "3"];
  response.setHeader("content-type", "application/grpc");
  response.addTrailers({ "grpc-status": status < 400 ? ok : invalidArgument });
  response.end(emptyMessage);
}
