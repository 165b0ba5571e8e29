import type { ChildProcess } from "node:child_process";
import type { JsonObject } from "../json/value.js";
import type { ListedTool } from "./server-spec.js";

export const HANDSHAKE_PROTOCOL = "2025-11-25";
export const STATELESS_PROTOCOL = "2026-07-28";

/** In the stateless protocol, these `_meta` keys of a request and a result take the place of the handshake. */
export const PROTOCOL_KEY = "io.modelcontextprotocol/protocolVersion";
export const SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo";

/** The JSON-RPC error for an HTTP header that differs from the argument which it mirrors. */
export const HEADER_MISMATCH = -32020;

/** A process, exactly as it is to be started. */
export interface Launch {
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Open descriptors that the process gets as 3, 4 and so on. */
  descriptors?: (number | "ipc")[];
  onSpawn?(child: ChildProcess): void;
  /** The limit for which the sandbox ended the process, if it did. */
  exceededLimit?(): string | undefined;
}

export type RequestId = string | number;

export interface Message {
  /** Absent on a notification. */
  id?: RequestId;
  method: string;
  /** The whole JSON-RPC message, exactly as it is to be sent. */
  text: string;
  /** The protocol version in use; absent on `initialize`. */
  protocol?: string;
  /** On `tools/call`, for the headers that HTTP mirrors from it. */
  call?: { tool: ListedTool; argumentsText?: string };
  /** The prompt's name or the resource's URI, which HTTP mirrors too. */
  name?: string;
  /** Over HTTP, gives up on the reply and closes its stream. */
  signal?: AbortSignal;
}

export type Reply =
  | { type: "result"; result: JsonObject }
  | { type: "error"; code: number; message: string }
  /** The server ended, or the connection broke, before an answer came. The detail follows "the server". */
  | { type: "closed"; detail: string }
  | { type: "timeout" }
  /** HTTP 401 or 403. The detail says what is needed. */
  | { type: "denied"; detail: string }
  /** The transport refused it, which says nothing about the arguments. */
  | { type: "undelivered"; detail: string };

/** Carries messages to one server. It never throws, and never resends a call that may have run. */
export interface Connection {
  request(message: Message & { id: RequestId }): Promise<Reply>;
  notify(message: Message): Promise<void>;
  close(): Promise<void>;
}
