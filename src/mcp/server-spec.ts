import type { Json, JsonObject } from "../json/value.js";

/** How to reach a server: a command over stdio, a URL, or a command that serves the URL. */
export interface ServerSpec {
  command?: string[];
  cwd?: string;
  /** Added to argproof's own environment. */
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
}

/** One entry of a `tools/list` result. */
export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: Json;
  annotations?: JsonObject;
  execution?: { taskSupport?: string };
  _meta?: JsonObject;
}
