// What differs between SDK 1.x and 2.x. Neither is imported: they are told apart by what they hand over.
import type { AuthInfo, CallContext, SdkContext } from "./types.js";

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

export function contextOf(sdkContext: unknown = {}): CallContext {
  const sdk = sdkContext as SdkFields;
  const { mcpReq } = sdk;
  return {
    authInfo: sdk.http?.authInfo ?? sdk.authInfo,
    sessionId: sdk.sessionId,
    requestId: mcpReq?.id ?? sdk.requestId,
    meta: (mcpReq ?? sdk)._meta,
    signal: (mcpReq ?? sdk).signal,
    notify: async (notification) =>
      mcpReq ? mcpReq.notify(notification) : sdk.sendNotification?.(notification),
    sdk,
  };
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
