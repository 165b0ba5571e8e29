// Finds out whose dispatcher is being registered: McpServer's, fastmcp's, or the user's own.
import { adoptDispatcher } from "./dispatchers.js";
import { fastmcpHolder } from "./fastmcp.js";
import { readFrame } from "./frames.js";
import { mcpServerHolder } from "./mcp-server.js";
import { basePrototype, isWrittenIn } from "./pristine.js";
import type { FastSession, FastTool, HandlerMap, McpServer } from "./sdk.js";

const REGISTRAR = "setToolRequestHandlers";

const watchedClasses = new WeakSet<object>();
let registering: McpServer | undefined;

/** Calls `onCreate` with each object that is given `key` by assignment, as constructors do. */
export function watchAssignments(key: string, onCreate: (instance: object) => void): void {
  Object.defineProperty(Object.prototype, key, {
    configurable: true,
    set(this: object, value: unknown) {
      Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      onCreate(this);
    },
  });
}

/**
 * Where a constructor shows its instance, no pause is needed. SDK 1.x assigns its fields, and recent
 * 2.x defines a symbol on it. For other builds the pause remains.
 */
export function watchConstructors(): void {
  watchAssignments("_registeredTools", watchClassOf);
  const define = Object.defineProperty;
  Object.defineProperty = function defineProperty(target, key, descriptor) {
    const result = define(target, key, descriptor);
    if (typeof key === "symbol" && Object.hasOwn(target as object, "_registeredTools"))
      watchClassOf(target as object);
    return result;
  };
}

/** From now on, each instance of this McpServer class announces itself as it registers. */
function watchClassOf(server: object): boolean {
  const prototype = basePrototype(server, REGISTRAR) as McpServer | undefined;
  if (prototype === undefined) return false;
  if (watchedClasses.has(prototype)) return true;
  const register = prototype[REGISTRAR];
  if (!isWrittenIn(register, prototype.constructor)) return false;
  watchedClasses.add(prototype);
  prototype[REGISTRAR] = function (this: McpServer) {
    registering = this;
    try {
      register.call(this);
    } finally {
      registering = undefined;
    }
  };
  return true;
}

/** Adopts the dispatcher that is being put in `handlers`, if one of `callers` is a known registrar. */
export function findOwner(handlers: HandlerMap, callers: (string | null)[]): void {
  let server = registering;
  if (server === undefined && callers.includes(REGISTRAR)) {
    const self = readFrame(REGISTRAR)?.self as McpServer | undefined;
    // A subclass may have a registrar of the same name.
    const isSdkFrame =
      self?._registeredTools && isWrittenIn(self[REGISTRAR], basePrototype(self, REGISTRAR)?.constructor);
    if (isSdkFrame && watchClassOf(self)) server = self;
  }
  if (server?.server?._requestHandlers === handlers) adoptDispatcher(mcpServerHolder(server));
  else if (callers.includes("setupToolHandlers")) {
    const { self, firstArgument: tools } = readFrame("setupToolHandlers") ?? {};
    const session = self as FastSession | undefined;
    if (session?.server?._requestHandlers !== handlers || !Array.isArray(tools)) return;
    const holder = fastmcpHolder(session, tools as FastTool[]);
    if (holder) adoptDispatcher(holder);
  }
}
