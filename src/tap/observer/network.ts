// Every HTTP client ends in `net.Socket#connect` or `tls.connect`. There its socket is joined, in memory,
// to a server of Node's own that records the request and answers with an error.
import type { Server as HttpServer, IncomingMessage, ServerResponse } from "node:http";
import net from "node:net";
import { Duplex } from "node:stream";
import tls from "node:tls";
import type { RequestId } from "../../mcp/types.js";
import { channel, reportEffect } from "./channel.js";
import { wrap } from "./wrap.js";

/** Clients try again after a 5xx or a broken connection, but not after a 400. */
const STATUS = 400;
const ANSWER = JSON.stringify({ message: "argproof: the sandbox has no network" });
/** In some protocols the client waits for a greeting. The wait counts timer ticks, so load can't cut it short. */
const TICK_MS = 100;
const SILENT_TICKS = 30;
const WEB_PORTS = [80, 443];
const REQUEST_LINE = /^(?!PRI |CONNECT )[A-Z]{3,10} /;

interface Address {
  host?: string;
  port?: number | string;
  path?: string;
}

const callers = new WeakMap<object, { id: RequestId | undefined; scheme: string }>();
const ownPorts = new Set<number>();
let httpServer: HttpServer | undefined;

export function standInForNetwork(): void {
  wrap(net.Socket.prototype, "connect", (original, socket, args) => {
    const { address, onConnect } = readArguments(args);
    // The sandbox has a loopback of its own, which start-up code may use.
    if (channel.currentId() === undefined || ownPorts.has(Number(address.port))) {
      return original.apply(socket, args);
    }
    if (onConnect) (socket as net.Socket).once("connect", onConnect);
    return standIn(socket as net.Socket, address, "http");
  });

  wrap(tls, "connect", (original, self, args) => {
    if (channel.currentId() === undefined) return original.apply(self, args);
    const { address, onConnect } = readArguments(args);
    const secure = { encrypted: true, authorized: true, alpnProtocol: "http/1.1", getSession() {} };
    const socket = Object.assign(new net.Socket(), secure);
    if (onConnect) socket.once("secureConnect", onConnect);
    return standIn(socket, address, "https");
  });

  // The sandbox refuses every Unix socket, and launchers such as tsx stop if they can't listen on one.
  wrap(net.Server.prototype, "listen", (original, self, args) => {
    const server = self as net.Server;
    const { address, onConnect } = readArguments(args);
    if (address.path === undefined) {
      server.once("listening", () => ownPorts.add((server.address() as net.AddressInfo)?.port));
      return original.apply(server, args);
    }
    if (onConnect) server.once("listening", onConnect);
    process.nextTick(() => server.emit("listening"));
    return server;
  });
}

function readArguments(given: unknown[]): { address: Address; onConnect?: () => void } {
  // `net.connect` passes on its arguments as one array.
  const args: unknown[] = Array.isArray(given[0]) ? given[0] : given;
  const [first, second] = args;
  const onConnect = args.find((each) => typeof each === "function") as (() => void) | undefined;
  if (typeof first === "object" && first !== null) return { address: first, onConnect };
  if (typeof first === "string" && Number.isNaN(Number(first)))
    return { address: { path: first }, onConnect };
  return {
    address: { port: Number(first), host: typeof second === "string" ? second : undefined },
    onConnect,
  };
}

function standIn(socket: net.Socket, address: Address, scheme: string): net.Socket {
  const id = channel.currentId();
  let peer: Duplex | undefined;

  // For other protocols only the address is recorded: a database's first message contains the login.
  const refuse = () => {
    const target = address.port ? `${address.host ?? "localhost"}:${address.port}` : address.path;
    reportEffect(id, { kind: "socket", target: `connect ${target}` });
    socket.destroy(Object.assign(new Error(`connect ECONNREFUSED ${target}`), { code: "ECONNREFUSED" }));
  };
  let ticks = 0;
  const mayAwaitGreeting = !WEB_PORTS.includes(Number(address.port));
  const silence = mayAwaitGreeting
    ? setInterval(() => ++ticks === SILENT_TICKS && refuse(), TICK_MS).unref()
    : undefined;
  socket.once("close", () => {
    clearInterval(silence);
    peer?.destroy();
  });

  const write = (data: Buffer | string, encoding: BufferEncoding, done: () => void) => {
    const bytes = typeof data === "string" ? Buffer.from(data, encoding) : data;
    if (peer === undefined && bytes.length > 0) {
      clearInterval(silence);
      if (!REQUEST_LINE.test(bytes.toString("latin1", 0, 12))) return refuse();
      peer = connectToHttpServer(socket);
      callers.set(peer, { id, scheme });
    }
    peer?.push(bytes);
    done();
  };
  const same = () => socket;
  const finish = (done: () => void) => done();
  Object.assign(socket, { _read() {}, _write: write, _writev: null, _final: finish, ref: same, unref: same });
  Object.assign(socket, { connecting: true });
  process.nextTick(() => {
    Object.assign(socket, { connecting: false });
    for (const event of ["connect", "ready", ...(scheme === "https" ? ["secureConnect"] : [])])
      socket.emit(event);
  });
  return socket;
}

function connectToHttpServer(socket: net.Socket): Duplex {
  const deliver = (bytes: Buffer | null, done: () => void) => {
    setImmediate(() => socket.push(bytes));
    done();
  };
  const peer = new Duplex({
    read() {},
    write: (bytes, _encoding, done) => deliver(bytes, done),
    final: (done) => deliver(null, done),
  });
  httpServer ??= (require("node:http") as typeof import("node:http")).createServer(
    { maxHeaderSize: 2 ** 24, requireHostHeader: false },
    record,
  );
  httpServer.emit("connection", peer);
  return peer;
}

/** Headers are left out, since they contain the credentials. */
function record(request: IncomingMessage, response: ServerResponse): void {
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const { id, scheme } = callers.get(request.socket) ?? {};
    const { method, url = "", headers } = request;
    // A request to a proxy names the whole URL.
    const target = `${method} ${url.startsWith("/") ? `${scheme}://${headers.host}` : ""}${url}`;
    reportEffect(id, { kind: "http", target, body: Buffer.concat(chunks).toString() });
    // One request to a connection, or the next call's would be taken for this one's.
    response.writeHead(STATUS, { "content-type": "application/json", connection: "close" }).end(ANSWER);
  });
}
