// What differs between SDK 1.x and 2.x. Neither is imported: they are told apart by what they hand over.
import type { AuthInfo, CallContext, ObjectSchema } from "./types.js";

/** 1.x has these at the top; 2.x has them under `mcpReq` and `http`. */
interface SdkContext {
  sessionId?: string;
  authInfo?: AuthInfo;
  requestId: string | number;
  signal: AbortSignal;
  _meta?: Record<string, unknown>;
  mcpReq?: Pick<SdkContext, "signal" | "_meta"> & { id: string | number };
  http?: { authInfo?: AuthInfo };
}

/** Getters, because reading the SDK's object costs more than checking the arguments, and most calls never do. */
export class Context implements CallContext {
  readonly sdk: SdkContext;

  constructor(sdk: unknown) {
    this.sdk = sdk as SdkContext;
  }

  get authInfo() {
    return this.sdk.http?.authInfo ?? this.sdk.authInfo;
  }

  get sessionId() {
    return this.sdk.sessionId;
  }

  get requestId() {
    return this.sdk.mcpReq?.id ?? this.sdk.requestId;
  }

  get meta() {
    return (this.sdk.mcpReq ?? this.sdk)._meta;
  }

  get signal() {
    return (this.sdk.mcpReq ?? this.sdk).signal;
  }
}

/**
 * A schema for `registerTool` that lists `list()` and passes every value on untouched. 2.x takes a Standard
 * Schema. 1.x takes only zod, but asks no more of a zod 4 schema than `_zod`, through zod's own functions.
 */
export function passThroughSchema(list: () => ObjectSchema): object {
  return {
    "~standard": {
      version: 1,
      vendor: "argproof",
      validate: (value: unknown) => ({ value }),
      jsonSchema: { input: list, output: list },
    },
    _zod: { def: { type: "object", shape: {} }, run: (payload: unknown) => payload, toJSONSchema: list },
  };
}

export interface RpcRequest {
  method: string;
  params?: { name?: string; arguments?: Record<string, unknown>; cursor?: string };
}

export interface LowLevelServer {
  transport?: unknown;
  assertCanSetRequestHandler(method: string): void;
  registerCapabilities(capabilities: { tools: object }): void;
  setRequestHandler(method: unknown, handler: (request: RpcRequest, context: unknown) => unknown): void;
  /** 2.x only: fits a result to the protocol version in use. */
  projectCallToolResult?(result: unknown, outputSchema: undefined): unknown;
}

/** 2.x names a method by a string, and 1.x by a zod schema, of which it reads this much. */
export function methodFor(server: LowLevelServer, method: string): unknown {
  if (server.projectCallToolResult) return method;
  return {
    shape: { method: { value: method } },
    parse: (data: unknown) => data,
    safeParse: (data: unknown) => ({ success: true, data }),
  };
}
