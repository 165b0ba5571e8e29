// What argproof, a host's process and the recording server tell each other.
import type { Passage } from "../passage.js";
import type { HostName } from "./catalog.js";

/** Files in the host's scratch folder. */
export const JOB_FILE = "job.json";
export const TOOL_FILE = "tool.json";
export const WIRE_FILE = "wire.jsonl";

export interface Job {
  adapter: { name: HostName } | { file: string };
  /** Where the host's packages are found. */
  folder: string;
  options: Record<string, unknown>;
  /** `listing` is the exact text of the tool's entry in `tools/list`. */
  batches: { tool: string; listing: string; texts: string[] }[];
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

/** A line of the wire file: one `tools/call` that reached the recording server. */
export interface WireCall {
  tool: string;
  argumentsText?: string;
  protocol: string;
}
