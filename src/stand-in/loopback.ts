// The stand-in for a program in any language: DNS, TLS and HTTP on the sandbox's own loopback.
// The sockets are made inside the sandbox's network, and served here, in argproof's process.
import type { Socket as UdpSocket } from "node:dgram";
import type { Server, Socket } from "node:net";
import { TLSSocket } from "node:tls";
import dns from "dns-packet";
import type { Effect } from "../run/types.js";
import { CallActions, type Script } from "./answers.js";
import type { Authority } from "./authority.js";
import { type Caller, peek, serve } from "./connection.js";
import { type Address, isLoopback } from "./ports.js";

/** A sandbox's network, as argproof reaches it from outside. */
export interface Network {
  /** Rejects where the port is taken. */
  listen(host: string, port: number): Promise<Server>;
  listenUdp(host: string, port: number): Promise<UdpSocket>;
  connect(host: string, port: number): Promise<Socket>;
  /** Makes an IPv4 address one of the loopback's own. */
  claim(address: string): Promise<void>;
}

/** Where every name leads. It is not 127.0.0.1, so that a database in the sandbox can have the same port there. */
const NAMED_HOSTS = "127.0.0.2";
const TLS_HANDSHAKE = "\x16";

export class Loopback {
  /** Those on which it listens as `localhost`. */
  readonly ports: number[] = [];
  readonly #authority: Authority;
  readonly #script: () => Script;
  readonly #closers = new Set<() => void>();
  #effects: Effect[] = [];
  #actions = this.#newActions();
  /** Handshakes under way. One that never ends was refused by the client. */
  readonly #handshakes = new Map<Socket, string>();
  /** The name that was looked up last, which is all that tells where another protocol was headed. */
  #lastName: string | undefined;
  #network: Network | undefined;

  constructor(authority: Authority, script: () => Script) {
    this.#authority = authority;
    this.#script = script;
  }

  /** Takes over the network of a new start. */
  async attach(network: Network): Promise<void> {
    this.close();
    this.#network = network;
    const socket = await network.listenUdp("127.0.0.1", 53);
    this.#closers.add(() => socket.close());
    socket.on("error", () => {});
    socket.on("message", (query, from) => {
      const response = this.#resolve(query);
      if (response) socket.send(response, from.port, from.address);
    });
  }

  /** A port that is taken is left to the program that has it. */
  async listen(addresses: Address[]): Promise<void> {
    await Promise.allSettled(
      addresses.map(async ({ host, port }) => {
        const localAddress = await this.#localAddressOf(host, port);
        const server = await this.#network?.listen(localAddress, port);
        if (localAddress !== NAMED_HOSTS) this.ports.push(port);
        this.#closers.add(() => server?.close());
        server?.on("connection", (socket) => this.#accept(socket)).on("error", () => {});
      }),
    );
  }

  /** A connection from argproof to a server in the sandbox. */
  readonly connect: Network["connect"] = (host, port) => (this.#network as Network).connect(host, port);

  /** How many actions the next `take` would give, so far. */
  get count(): number {
    return this.#effects.length + this.#handshakes.size;
  }

  /** The actions since the last take. A request is recorded before it is answered, so a reply never overtakes it. */
  take(): Effect[] {
    for (const address of new Set(this.#handshakes.values())) {
      const isServed = this.#effects.some(({ target }) =>
        target.includes(`//${address.replace(/:443$/, "")}/`),
      );
      if (!isServed)
        this.#actions.add({ kind: "socket", target: `connect ${address}`, problem: "certificate-refused" });
    }
    this.#handshakes.clear();
    this.#actions = this.#newActions();
    return this.#effects.splice(0);
  }

  close(): void {
    for (const close of this.#closers) close();
    this.#closers.clear();
    this.ports.length = 0;
    this.take();
  }

  #newActions(): CallActions {
    return new CallActions((effect) => this.#effects.push(effect));
  }

  async #localAddressOf(host: string, port: number): Promise<string> {
    const isIpv4 = /^[\d.]+$/.test(host);
    if (isIpv4 && !isLoopback(host)) await this.#network?.claim(host);
    // The server can't listen on a low port, so there is nobody to leave room for.
    if (port < 1024) return "0.0.0.0";
    if (isIpv4 && host !== "0.0.0.0") return host;
    if (host.startsWith("[")) return host.slice(1, -1);
    return isLoopback(host) ? "127.0.0.1" : NAMED_HOSTS;
  }

  #resolve(query: Buffer): Buffer | undefined {
    try {
      const { id, questions = [] } = dns.decode(query);
      const names = questions.filter(({ type }) => type === "A").map(({ name }) => name);
      this.#lastName = names[0] ?? this.#lastName;
      const answers = names.map((name) => ({ type: "A" as const, name, ttl: 3600, data: NAMED_HOSTS }));
      const flags = dns.AUTHORITATIVE_ANSWER | dns.RECURSION_DESIRED | dns.RECURSION_AVAILABLE;
      return dns.encode({ id, type: "response", flags, questions, answers });
    } catch {
      return undefined;
    }
  }

  #accept(socket: Socket): void {
    const { localAddress = "", localPort: port } = socket;
    const host = (localAddress === NAMED_HOSTS && this.#lastName) || localAddress;
    this.#track(socket.setNoDelay());
    peek(socket, port, (start) => {
      if (start.startsWith(TLS_HANDSHAKE)) this.#acceptTls(socket, localAddress, port);
      else serve(socket, start, this.#callerOf(socket, "http", `${host}:${port}`));
    });
  }

  #acceptTls(socket: Socket, localAddress: string, port: number | undefined): void {
    let address = `${localAddress}:${port}`;
    this.#handshakes.set(socket, address);
    const secure = new TLSSocket(socket, {
      isServer: true,
      // A client that connects to an IP address names no host.
      secureContext: this.#authority.contextFor(localAddress),
      ALPNProtocols: ["http/1.1", "h2"],
      SNICallback: (host, done) => {
        address = `${host}:${port}`;
        this.#handshakes.set(socket, address);
        done(null, this.#authority.contextFor(host));
      },
    });
    this.#track(secure);
    secure.once("secure", () => this.#handshakes.delete(socket));
    peek(secure, port, (start) => serve(secure, start, this.#callerOf(secure, "https", address)));
  }

  #callerOf(socket: Socket, scheme: Caller["scheme"], address: string): Caller {
    return {
      scheme,
      answer: (request) => this.#actions.answerRequest(request, this.#script()),
      onUnknownProtocol: () => {
        this.#actions.addUnknownProtocol(address);
        socket.destroy();
      },
    };
  }

  #track(socket: Socket): void {
    const close = () => socket.destroy();
    this.#closers.add(close);
    socket.on("error", close).once("close", () => this.#closers.delete(close));
  }
}
