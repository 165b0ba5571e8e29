import type { NotIntercepted, TappedStack } from "../events.js";
import type { AnyFunction, Protocol } from "./sdk.js";

/** McpServer, fastmcp or the library: a dispatcher whose way to each handler is known. */
export interface Framework {
  protocol: Protocol;
  /** Its handlers get the SDK's own context, and so can tell their call without `calls`. */
  passesContext?: boolean;
  /** Puts the tap in front of the tool's handler, or says why it can't. Asked again for every call. */
  intercept(tool: string): NotIntercepted | undefined;
  toolNames?(): Iterable<string>;
  describe(tool: string): { stack: TappedStack; schema?: unknown };
  /** Adds a throw-away tool, and returns what removes it. Absent where tools can't be added. */
  addCanary?(name: string, handler: () => unknown): () => void;
}

/**
 * Makes `owner[key]` read as `wrap(real)` for good: a later assignment, such as the SDK's `update()`,
 * only replaces `real`.
 */
export function wrapProperty(owner: object, key: string, wrap: (real: unknown) => unknown): void {
  let wrapped = wrap(Reflect.get(owner, key));
  Object.defineProperty(owner, key, {
    enumerable: true,
    configurable: false,
    get: () => wrapped,
    set(real: AnyFunction) {
      wrapped = wrap(real);
    },
  });
}

/** "zod3", "zod4", "json-schema", or the schema's Standard Schema vendor. */
export function validatorOf(schema: unknown): string | undefined {
  if (!schema) return undefined;
  const {
    _zod,
    _def,
    "~standard": standard,
  } = schema as { _zod?: unknown; _def?: unknown; "~standard"?: { vendor?: string } };
  if (_zod || _def) return _zod ? "zod4" : "zod3";
  return standard?.vendor === "mcp" ? "json-schema" : standard?.vendor;
}
