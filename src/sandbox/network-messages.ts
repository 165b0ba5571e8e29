// What argproof asks of network.entry.ts, over its IPC channel.
import type { Launch } from "../mcp/types.js";

export type NetworkRequest =
  | { type: "listen" | "listenUdp" | "connect"; host: string; port: number }
  | { type: "claim"; host: string }
  | { type: "start"; launch: Launch };

export type Numbered<Message> = Message & { serial: number };

/** A socket comes with it, where one was asked for. */
export interface NetworkResponse {
  error?: string;
}
