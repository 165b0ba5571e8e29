import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { InputError } from "../common/errors.js";
import { having, listOf, newerFormat, TEXT } from "../files/formats.js";
import { tryParseExact } from "../json/text.js";
import { isObject } from "../json/value.js";
import { UNLISTED } from "../privacy/deidentify.js";
import { DIRECT, FORMAT_VERSION, type Run, type Trace } from "../run/types.js";
import type { Schema } from "../schema/types.js";
import { compileValidator } from "../schema/validator.js";
import { notice } from "../wording/notice.js";
import { startsLike } from "./log-file.js";
import { type Entry, MARK, RECORDING, RECORDING_VERSION, type SessionEntry } from "./recording-file.js";

const MAX_MEGABYTES = 256;

/** The members of a line that the reports need. */
const ENTRY: Schema = {
  anyOf: [
    having(
      {
        type: { const: "call" },
        tool: TEXT,
        outcome: { enum: ["handled", "rejected", "refused", "error", "crashed", "timeout", "skipped"] },
        steps: listOf(having({ layer: TEXT, stage: TEXT })),
        changes: listOf(having({ path: TEXT, kind: TEXT, layer: TEXT })),
      },
      { issues: listOf(having({ path: TEXT, keyword: TEXT }, { type: TEXT })) },
    ),
    having(
      {
        type: { const: "session" },
        date: TEXT,
        argproof: TEXT,
        program: TEXT,
        tools: listOf(TEXT),
        layer: having({
          id: TEXT,
          kind: TEXT,
          protocol: TEXT,
          versions: { type: "object" },
          options: { type: ["object", "string"] },
        }),
      },
      { name: TEXT, version: TEXT },
    ),
  ],
};

export function isRecording(path: string): boolean {
  let descriptor: number | undefined;
  try {
    if (statSync(path).isFile()) descriptor = openSync(path, "r");
    return descriptor !== undefined && startsLike(descriptor, RECORDING);
  } catch {
    // The reader of runs says what is wrong with the path.
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The recording as a run. Undefined where the file is not a recording. */
export function readRecording(path: string): Run | undefined {
  if (!isRecording(path)) return undefined;
  const { entries, damaged } = readEntries(path);
  const sessions = entries.filter((entry) => entry.type === "session");
  // A session's first line is written before the server has said anything.
  const started = sessions.filter(({ tools, name }) => tools.length > 0 || name !== undefined);
  const last = started.at(-1) ?? sessions.at(-1);
  const traces = entries.flatMap((entry) => (entry.type === "call" ? entry : [])).map(toTrace);
  const names = new Set([...sessions.flatMap(({ tools }) => tools), ...traces.map(({ tool }) => tool)]);
  names.delete(UNLISTED);
  return {
    formatVersion: FORMAT_VERSION,
    kind: "recording",
    argproof: last?.argproof ?? "unknown",
    date: last?.date ?? statSync(path).mtime.toISOString(),
    source: { label: path, args: [], name: last?.name ?? last?.program, version: last?.version },
    layers: last ? [last.layer] : [],
    tools: [...names].map((name) => ({ name, mode: "live", inputSchema: null })),
    traces,
    findings: [],
    notices: [
      ...(damaged > 0 ? [notice("recording-damaged", { lines: String(damaged) })] : []),
      ...(areMixed(started) ? [notice("recording-mixed")] : []),
      notice("recording-unjudged"),
    ],
  };
}

function readEntries(path: string): { entries: Entry[]; damaged: number } {
  if (statSync(path).size > MAX_MEGABYTES * 1024 * 1024) {
    throw new InputError(
      `Can't read ${path}: it is larger than ${MAX_MEGABYTES} MB. Each line stands alone, so it can be split.`,
    );
  }
  const validator = compileValidator(ENTRY);
  // Not `readText`, which refuses a file that is cut inside a character.
  const lines = new TextDecoder()
    .decode(readFileSync(path))
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "");
  const entries = lines.flatMap((line) => {
    const entry = tryParseExact(line) ?? null;
    const refusal = isObject(entry) && newerFormat(entry[MARK], RECORDING_VERSION);
    if (refusal) throw new InputError(`${path}: ${refusal}`);
    return validator.accepts(entry) ? (entry as unknown as Entry) : [];
  });
  return { entries, damaged: lines.length - entries.length };
}

function toTrace(call: Entry & { type: "call" }, index: number): Trace {
  const { tool, valid, formatValid, outcome, evidence, steps, changes, reply, issues } = call;
  const sample = `${tool}/call-${index + 1}`;
  return {
    sample,
    tool,
    via: DIRECT,
    origin: "recorded",
    valid,
    formatValid,
    outcome,
    evidence,
    steps,
    changes,
    reply,
    issues,
  };
}

function areMixed(sessions: SessionEntry[]): boolean {
  const setups = sessions
    .filter(({ tools }) => tools.length > 0)
    .map(({ name, version, layer }) => JSON.stringify([name, version, layer.versions]));
  return new Set(setups).size > 1;
}
