// Finds the McpServer or fastmcp session that is registering a dispatcher: it is `this` of a calling frame.
import { fastmcpFramework } from "./fastmcp.js";
import type { Framework } from "./framework.js";
import { readFrames } from "./inspector.js";
import { mcpServerFramework } from "./mcp-server.js";
import type { AnyFunction } from "./sdk.js";
import { definersOf, isDefinedIn } from "./sdk-code.js";

type FrameworkReader = (owner: never, ...args: never[]) => Framework | undefined;

/** By the name of the method that registers the framework's dispatcher. */
const READERS: Record<string, FrameworkReader> = {
  setToolRequestHandlers: mcpServerFramework,
  setupToolHandlers: fastmcpFramework,
};

/** Set while a method that `remember` wrapped is running. */
let registering: (() => Framework | undefined) | undefined;

export function findFramework(callers: (string | null)[]): Framework | undefined {
  if (registering) return registering();
  const [method, reader] = Object.entries(READERS).find(([name]) => callers.includes(name)) ?? [];
  if (!method || !reader) return undefined;
  const frames = readFrames(method);
  const definers = definersOf(frames[0]?.self ?? null, method) as Record<string, AnyFunction>[];
  const base = definers.at(-1);
  // With fewer frames than definitions, a subclass is registering a dispatcher of its own.
  if (!base || frames.length !== definers.length || !isDefinedIn(base[method], base.constructor))
    return undefined;
  const framework = Reflect.apply(reader, undefined, [frames[0]?.self, ...(frames[0]?.args ?? [])]);
  if (framework) remember(base, method, reader);
  return framework;
}

/** Reading a frame is slow, and an HTTP server may make an instance for each request. So a class is read once. */
function remember(prototype: Record<string, AnyFunction>, method: string, reader: FrameworkReader): void {
  prototype[method] = new Proxy(prototype[method] as AnyFunction, {
    apply(register, self, args) {
      registering = () => Reflect.apply(reader, undefined, [self, ...args]);
      try {
        return register.apply(self, args);
      } finally {
        registering = undefined;
      }
    },
  });
}
