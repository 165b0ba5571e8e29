// What differs between SDK 1.x and 2.x. Neither is imported: they are told apart by what they hand over.
import type { AuthInfo, CallContext, Notification, SdkContext } from "./types.js";

export const INVALID_PARAMS = -32602;

/** 1.x has these at the top; 2.x has them under `mcpReq` and `http`. */
interface SdkFields extends SdkContext {
  sessionId?: string;
  authInfo?: AuthInfo;
  requestId: string | number;
  signal: AbortSignal;
  _meta?: Record<string, unknown>;
  mcpReq?: SdkContext["mcpReq"] & Pick<SdkFields, "signal" | "_meta"> & { id: string | number };
  http?: { authInfo?: AuthInfo };
}

/** Getters, because reading the SDK's object costs more than checking the arguments, and most calls never do. */
export class Context implements CallContext {
  readonly sdk: SdkFields;

  constructor(sdk: unknown) {
    this.sdk = sdk as SdkFields;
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

  get notify() {
    return async (notification: Notification) =>
      this.sdk.mcpReq ? this.sdk.mcpReq.notify(notification) : this.sdk.sendNotification?.(notification);
  }
}

/** A context as SDK 1.x would give it, for a call that no server carries. */
export function sdkContextOf({ meta, notify, ...given }: Partial<Omit<CallContext, "sdk">>): SdkFields {
  const { requestId = 0, signal = new AbortController().signal } = given;
  return { ...given, requestId, signal, _meta: meta, sendNotification: notify };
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
