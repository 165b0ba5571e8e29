// Which ports the stand-in takes, and when. It must be there for a client, and out of the way of a listener.
import { type Address, addressesIn, isLoopback, SERVICE_PORTS, WEB_PORTS } from "./ports.js";

/** Where a back end on the same machine is often assumed to be. */
const USUAL_PORTS = [3000, 4000, 5000, 8000, 8001, 8080, 8081, 8443, 8888, 9000, 9090, 9200];
const PORT_TAKEN = /EADDRINUSE|already in use|address in use/i;
/** How clients in any language say that they did not get through. */
export const NO_CONNECTION =
  /connect|\bdial\b|refused|unreachable|resolv|lookup|no such host|ENOTFOUND|EAI_AGAIN|sending request/i;

export class PortPlan {
  /** Taken before the server starts, since it may need them in order to start. */
  beforeStart: Address[];
  /** Taken afterwards, where they are still free. */
  afterStart: Address[];
  readonly #ownPort: number | undefined;
  /** The server wanted a port that the stand-in had, so no more are taken before it starts. */
  #hasYielded = false;

  /** `named` comes from the server's settings. It listens on `ownPort` itself. */
  constructor(named: Address[], ownPort?: number) {
    this.#ownPort = ownPort;
    const web = WEB_PORTS.map((port) => ({ host: "localhost", port, isWeb: true }));
    const all = this.#newAmong([...web, ...named], []);
    // The command may start a database of its own.
    const mayBeInside = ({ host, isWeb }: Address) => !isWeb && isLoopback(host);
    this.beforeStart = all.filter((address) => !mayBeInside(address));
    this.afterStart = all.filter(mayBeInside);
  }

  /** Changes the plan by the error of a failed start. False if another start would fail in the same way. */
  learnFromStart(error: string): boolean {
    if (PORT_TAKEN.test(error)) {
      const high = this.beforeStart.filter(({ port }) => port >= 1024);
      this.beforeStart = this.beforeStart.filter(({ port }) => port < 1024);
      this.afterStart.push(...high);
      this.#hasYielded = true;
      return high.length > 0;
    }
    if (this.#hasYielded || !NO_CONNECTION.test(error)) return false;
    const more = this.#newAmong([...this.afterStart, ...guessesFrom(error)], this.beforeStart);
    this.beforeStart.push(...more);
    this.afterStart = [];
    return more.length > 0;
  }

  /** Adds ports for a call that reached no back end. False if there are none to add. */
  learnFromCall(reply: string): boolean {
    const more = this.#newAmong(guessesFrom(reply), [...this.beforeStart, ...this.afterStart]);
    this.afterStart.push(...more);
    return more.length > 0;
  }

  #newAmong(addresses: Address[], known: Address[]): Address[] {
    const keyOf = ({ host, port }: Address) => `${host}:${port}`;
    const byKey = new Map(addresses.map((address) => [keyOf(address), address]));
    for (const address of known) byKey.delete(keyOf(address));
    return [...byKey.values()].filter(({ port }) => port !== this.#ownPort);
  }
}

/** The addresses in an error message, and the usual ones, since not every client names its address. */
function guessesFrom(error: string): Address[] {
  const ports = [...USUAL_PORTS, ...Object.values(SERVICE_PORTS)];
  // A name stands for every name, since all lead to one address.
  const usual = ports.flatMap((port) => [`localhost:${port}`, `any.host:${port}`]);
  return addressesIn([error.replace(/["'()]|: /g, " "), ...usual], {});
}
