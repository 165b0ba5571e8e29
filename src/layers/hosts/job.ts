// What argproof, a host's process and the mock server tell each other.
import type { Passage } from "../passage.js";
import type { HostName } from "./catalog.js";

/** Files in the host's scratch folder. */
export const TOOL_FILE = "tool.json";
export const WIRE_FILE = "wire.jsonl";

/** The process's argument. */
export interface Job {
  adapter: { name: HostName } | { file: string };
  /** Where the host's packages are found. */
  folder: string;
  options: Record<string, unknown>;
}

/** A list of these comes as one line on stdin, once the samples are known. */
export interface JobBatch {
  tool: string;
  /** The exact text of the tool's entry in `tools/list`. */
  listing: string;
  texts: string[];
}

/** Starts each of our lines on stdout, where a host may log too. */
export const REPORT_MARK = "argproof-report ";

export type Report =
  | { type: "unusable"; detail: string }
  | { type: "loaded"; packages: string[]; options?: Record<string, unknown> }
  | { type: "opened" }
  | { type: "shown"; tool: string; schema: string }
  /** One for each text of the job, in order. */
  | { type: "passage"; passage: Passage; protocol?: string }
  | { type: "finished" };

/** A line of the wire file: one `tools/call` that reached the mock server. */
export interface WireCall {
  tool: string;
  argumentsText?: string;
  protocol: string;
}
