// Every HTTP client ends in `net.Socket#connect` or `tls.connect`. There its socket is joined, in memory,
// to the stand-in. Unlike the loopback, this knows which call made a request, so calls can be pipelined.

import { readFileSync } from "node:fs";
import net from "node:net";
import { Duplex } from "node:stream";
import tls from "node:tls";
import { attempt } from "../../common/attempt.js";
import type { RequestId } from "../../mcp/types.js";
import { type Caller, peek, serve } from "../../stand-in/connection.js";
import { isLoopback, isServicePort } from "../../stand-in/ports.js";
import { actionsOf, currentScript } from "./actions.js";
import { channel } from "./channel.js";
import { wrap } from "./wrap.js";

interface Destination {
  host?: string;
  port?: number | string;
  path?: string;
  ALPNProtocols?: unknown;
}

export function standInForNetwork(): void {
  wrap(net.Socket.prototype, "connect", (original, socket, args) => {
    const { destination, onConnect } = readArguments(args);
    if (isInsideSandbox(destination)) return original.apply(socket, args);
    if (onConnect) (socket as net.Socket).once("connect", onConnect);
    return standIn(socket as net.Socket, destination, "http");
  });

  wrap(tls, "connect", (original, self, args) => {
    const { destination, onConnect } = readArguments(args);
    if (isInsideSandbox(destination)) return original.apply(self, args);
    const alpnProtocol = String(destination.ALPNProtocols) === "h2" ? "h2" : "http/1.1";
    const secure = {
      encrypted: true,
      authorized: true,
      alpnProtocol,
      getSession() {},
      disableRenegotiation() {},
    };
    const socket = Object.assign(new net.Socket(), secure);
    if (onConnect) socket.once("secureConnect", onConnect);
    return standIn(socket, destination, "https");
  });

  // The sandbox refuses every Unix socket, and launchers such as tsx stop if they can't listen on one.
  wrap(net.Server.prototype, "listen", (original, self, args) => {
    const server = self as net.Server;
    const { destination, onConnect } = readArguments(args);
    if (destination.path === undefined) return original.apply(server, args);
    if (onConnect) server.once("listening", onConnect);
    process.nextTick(() => server.emit("listening"));
    return server;
  });
}

function readArguments(given: unknown[]): { destination: Destination; onConnect?: () => void } {
  // `net.connect` passes on its arguments as one array.
  const args: unknown[] = Array.isArray(given[0]) ? given[0] : given;
  const [first, second] = args;
  const onConnect = args.find((each) => typeof each === "function") as (() => void) | undefined;
  const options = args.find((each) => typeof each === "object" && each !== null) ?? {};
  if (first === options) return { destination: options, onConnect };
  if (typeof first === "string" && Number.isNaN(Number(first)))
    return { destination: { path: first }, onConnect };
  const host = typeof second === "string" ? { host: second } : {};
  return { destination: { ...options, ...host, port: Number(first) }, onConnect };
}

/** The sandbox has a loopback of its own, where the server may run a database or a part of itself. */
function isInsideSandbox({ host, port }: Destination): boolean {
  const isStarting = channel.currentId() === undefined;
  if (!port) return isStarting;
  if (!isLoopback(host || "localhost")) return false;
  const { backEndPorts, standInPorts } = currentScript();
  if (standInPorts.includes(Number(port))) return false;
  // Start-up code may poll a port until a program of its own listens there.
  const mayBeOwn = isStarting && !backEndPorts.includes(Number(port)) && !isServicePort(Number(port));
  return mayBeOwn || hasListener(Number(port));
}

/** Reading the kernel's table takes milliseconds, so an answer is reused for this long. */
const LISTENERS_KEPT_MS = 200;
let listeners = { readAt: Number.NEGATIVE_INFINITY, table: "" };

function hasListener(port: number): boolean {
  if (channel.currentId() === undefined || performance.now() - listeners.readAt > LISTENERS_KEPT_MS) {
    listeners = { table: socketTable("tcp") + socketTable("tcp6"), readAt: performance.now() };
  }
  const hex = port.toString(16).toUpperCase().padStart(4, "0");
  return new RegExp(`:${hex} 0+:0000 0A `).test(listeners.table);
}

/** Empty where there is no IPv6, or the sandbox is one in which nothing can listen. */
function socketTable(name: string): string {
  return attempt(() => readFileSync(`/proc/net/${name}`, "latin1")) ?? "";
}

function standIn(
  socket: net.Socket,
  { host, port, path }: Destination,
  scheme: Caller["scheme"],
): net.Socket {
  const id = channel.currentId();
  const caller: Caller = {
    scheme,
    closesAfterRequest: true,
    answer(request, version) {
      const script = currentScript();
      // An HTTP/2 session outlives the call that opened it, and carries other calls' requests.
      return actionsOf((version === 1 ? id : undefined) ?? script.soleCall).answerRequest(request, script);
    },
    onUnknownProtocol: () => refuse(socket, id, port ? `${host ?? "localhost"}:${port}` : String(path)),
  };
  const peer = pairWith(socket);
  peek(peer, Number(port), (start) => serve(peer, start, caller));
  Object.assign(socket, { connecting: true });
  // A database's client must fail to connect, as it would with nothing there.
  if (isServicePort(Number(port))) return socket;
  process.nextTick(() => {
    Object.assign(socket, { connecting: false });
    for (const event of ["connect", "ready", ...(scheme === "https" ? ["secureConnect"] : [])])
      socket.emit(event);
  });
  return socket;
}

function refuse(socket: net.Socket, id: RequestId | undefined, address: string): void {
  actionsOf(id).addUnknownProtocol(address);
  socket.destroy(Object.assign(new Error(`connect ECONNREFUSED ${address}`), { code: "ECONNREFUSED" }));
}

/** Detaches a socket from the system, and gives the other end of it. */
function pairWith(socket: net.Socket): Duplex {
  const deliver = (bytes: Buffer | null, done: () => void) => {
    setImmediate(() => socket.push(bytes));
    done();
  };
  const peer = new Duplex({
    read() {},
    write: (bytes, _encoding, done) => deliver(bytes, done),
    final: (done) => deliver(null, done),
  });
  const write = (data: Buffer | string, encoding: BufferEncoding, done: () => void) => {
    if (data.length > 0) peer.push(data, encoding);
    done();
  };
  const same = () => socket;
  const finish = (done: () => void) => done();
  Object.assign(socket, { _read() {}, _write: write, _writev: null, _final: finish, ref: same, unref: same });
  socket.once("close", () => peer.destroy());
  return peer;
}
