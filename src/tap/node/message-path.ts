// The way from the wire to the dispatcher. User code on it sees a call before the gate does, and could
// act on it, so all of it must be the SDK's own.
import { oncePer } from "../../common/once.js";
import { type NotIntercepted, TAP_HTTP } from "../events.js";
import { isDryRun } from "./channel.js";
import type { Protocol, Transport } from "./sdk.js";
import { basePrototype, hasOnlyMethodsOf, isDefinedIn } from "./sdk-code.js";

const overHttp = Boolean(process.env[TAP_HTTP]);

const PROTOCOL_PATH = ["_onrequest", "_resolveRequestHandler", "setRequestHandler", "_wrapHandler"];
/** The listener of SDK 2.x's `serveStdio`, which is in no class: `(message) => { queue.push(message); pump(); }`. */
const QUEUEING_LISTENER = /^\(?([\w$]+)\)?\s*=>\s*\{\s*[\w$]+\.push\(\1\)[;,]\s*(void )?[\w$]+\(\);?\s*\}$/;

type Check = () => NotIntercepted | undefined;

/** The look-ups of `enforce`, which runs none of the user's code before the dispatcher. */
export const trustedLookups = new WeakSet<object>();

/** Call it before the server connects. */
export const watchMessagePath = oncePer(messagePathCheck);

function messagePathCheck(protocol: Protocol): Check {
  const [protocolClass, serverClass] = ["_onrequest", "getClientVersion"].map(
    (method) => basePrototype(protocol, method)?.constructor,
  );
  const handlers = protocol._requestHandlers;
  const hasMiddleware = watchMiddleware(protocol);
  let transport = protocol._transport;
  let wrapped = false;
  let checked: Transport | undefined;
  let listener: unknown;

  // The SDK keeps a listener that was there before it, and calls that one first.
  Object.defineProperty(protocol, "_transport", {
    configurable: true,
    get: () => transport,
    set(next: Transport | undefined) {
      transport = next;
      wrapped = next?.onmessage !== undefined;
    },
  });

  function checkTransport(transport: Transport): void {
    checked = transport;
    listener = transport.onmessage;
    const wire = transport._wire ?? transport;
    wrapped ||= !isDefinedIn(transport.onmessage, protocolClass) || !(overHttp || isPlainStdio(wire));
    wrapped ||= wire !== transport && !QUEUEING_LISTENER.test(String(wire.onmessage));
    if (wrapped || !isDryRun) return;
    for (const each of new Set([transport, wire])) {
      keepListener(each, () => {
        wrapped = true;
      });
    }
  }

  return () => {
    const isOwnMap =
      protocol._requestHandlers === handlers &&
      (!Object.hasOwn(handlers, "get") || trustedLookups.has(handlers.get));
    if (!isOwnMap || !hasOnlyMethodsOf(protocol, PROTOCOL_PATH, [protocolClass, serverClass]))
      return "method-overridden";
    if (hasMiddleware()) return "middleware";
    if (transport && (transport !== checked || transport.onmessage !== listener)) checkTransport(transport);
    const readers = overHttp
      ? 1
      : process.stdin.listenerCount("data") + process.stdin.listenerCount("readable");
    return wrapped || !transport || readers !== 1 ? "transport-wrapped" : undefined;
  };
}

function isPlainStdio(wire: Transport): boolean {
  const sdkClass = basePrototype(wire, "processReadBuffer")?.constructor;
  return (
    process.stdin.listeners("data").includes(wire._ondata as () => void) &&
    hasOnlyMethodsOf(wire, ["_ondata", "processReadBuffer"], [sdkClass])
  );
}

/** Ignores a later assignment of the listener: a wrapper would see calls that were sent on the old proof. */
function keepListener(transport: Transport, onAttempt: () => void): void {
  const listener = transport.onmessage;
  Object.defineProperty(transport, "onmessage", { configurable: true, get: () => listener, set: onAttempt });
}

/** In a dry run, middleware is kept from every call, in case it comes after the proof. */
function watchMiddleware(protocol: Protocol): () => boolean {
  const middlewareFor = protocol._middlewareFor?.bind(protocol);
  if (middlewareFor === undefined) return () => false;
  if (isDryRun) protocol._middlewareFor = (method) => (method === "tools/call" ? [] : middlewareFor(method));
  return () => middlewareFor("tools/call").length > 0;
}
