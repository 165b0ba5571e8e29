// A recording is JSON Lines. Each line stands alone, so that several recorders can append to one file.
import { closeSync, constants, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { RecordedCall } from "../privacy/deidentify.js";
import type { Layer } from "../run/types.js";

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

const OPENING = new RegExp(String.raw`^\s*\{.*"${MARK}"\s*:`);

export function lineOf(entry: Entry): string {
  return `${JSON.stringify({ [MARK]: RECORDING_VERSION, ...entry })}\n`;
}

export function startsLikeRecording(descriptor: number): boolean {
  const head = Buffer.alloc(256);
  const text = head.toString("utf8", 0, readSync(descriptor, head, 0, head.length, 0));
  return OPENING.test(text);
}

/**
 * Appends in one write, so that other recorders' lines can't interleave. The file is opened anew each time,
 * so that the user may move or delete it.
 */
export function appendTo(path: string, linesFor: (isEmpty: boolean) => string): void {
  const { O_RDWR, O_APPEND, O_CREAT, O_NONBLOCK } = constants;
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a plain file");
    const last = Buffer.from("\n");
    if (stats.size > 0) {
      if (!startsLikeRecording(descriptor)) throw new Error("it is not a recording, so it was left alone");
      readSync(descriptor, last, 0, 1, stats.size - 1);
    }
    const lineEnd = last.toString() === "\n" ? "" : "\n";
    writeFileSync(descriptor, lineEnd + linesFor(stats.size === 0));
  } finally {
    closeSync(descriptor);
  }
}
