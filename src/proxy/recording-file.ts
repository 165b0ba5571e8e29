// A recording is JSON Lines. Each line stands alone, so that several recorders can append to one file.
import type { RecordedCall } from "../privacy/deidentify.js";
import type { Layer } from "../run/types.js";
import type { LogKind } from "./log-file.js";

export const RECORDING_VERSION = 1;
/** A key of every line. Its value is the format's version. */
export const MARK = "argproofRecording";

export interface SessionEntry {
  type: "session";
  date: string;
  argproof: string;
  program: string;
  name?: string;
  version?: string;
  layer: Layer;
  tools: string[];
}

export type Entry = SessionEntry | ({ type: "call" } & RecordedCall);

export const RECORDING: LogKind = {
  name: "a recording",
  opening: new RegExp(String.raw`^\s*\{.*"${MARK}"\s*:`),
};

export function lineOf(entry: Entry): string {
  return `${JSON.stringify({ [MARK]: RECORDING_VERSION, ...entry })}\n`;
}
