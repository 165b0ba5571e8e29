// The private parts of the SDKs that the tap rests on. Where one is missing, the tap fails closed.
import type { RequestId } from "../../mcp/types.js";

export type AnyFunction = (this: unknown, ...args: unknown[]) => unknown;
export type HandlerMap = Map<unknown, unknown>;

export interface RpcRequest {
  id: RequestId;
  params?: { name?: string };
}

export type RequestHandler = (request: RpcRequest, context: unknown) => unknown;

export interface Transport {
  onmessage?: AnyFunction;
  /** Stdio: the listener on stdin. */
  _ondata?: AnyFunction;
  /** SDK 2.x's `serveStdio`: the stdio transport behind this one. */
  _wire?: Transport;
}

/** The low-level Server. */
export interface Protocol {
  _requestHandlers: HandlerMap;
  _transport?: Transport;
  _middlewareFor?(method: string): unknown[];
}

export interface ToolRecord {
  inputSchema?: unknown;
  /** Early 1.x. */
  callback?: unknown;
  /** 1.x, where a task tool's is an object. In 2.x it is only kept, and `executor` is called. */
  handler?: unknown;
  executor?: unknown;
}

export interface McpServer {
  server: Protocol;
  _registeredTools: Record<string, ToolRecord>;
  sendToolListChanged?(): void;
  registerTool?(name: string, config: object, callback: () => unknown): unknown;
  tool?(name: string, callback: () => unknown): unknown;
}

export interface FastTool {
  name: string;
  parameters?: unknown;
  execute: unknown;
}

export interface FastSession {
  server: Protocol;
}
