import { AsyncLocalStorage } from "node:async_hooks";
import { chmodSync, closeSync, openSync, writeSync } from "node:fs";
import { attempt } from "../../common/attempt.js";
import { taggedText } from "../../json/tagged.js";
import type { RequestId } from "../../mcp/types.js";
import type { Mode } from "../../run/types.js";
import type { EnvironmentEvent } from "../event-schema.js";
import {
  DRY_ID_PREFIX,
  EVENTS_LOST_MODE,
  TAP_FILE,
  TAP_MODE,
  type TapChannel,
  type TapEvent,
} from "../events.js";
import { type ArgumentCode, type Reads, unwatched } from "../reads/reads.js";
import { framesOfAction } from "./own-frames.js";

// Read once, now: the server may change its own environment, and the observer wraps `fs`.
export const mode = process.env[TAP_MODE] as Mode | undefined;
const file = process.env[TAP_FILE] as string;
const [open, write, close, chmod] = [openSync, writeSync, closeSync, chmodSync];
const now = performance.now.bind(performance);

/** A missing or unknown mode counts as a dry run, so that no handler runs unasked. */
export const isDryRun = mode !== "live" && mode !== "sandbox";

export const isIntercepted = (id: RequestId | undefined) =>
  isDryRun || (mode === "sandbox" && typeof id === "string" && id.startsWith(DRY_ID_PREFIX));

/** Follows a call through its promises. On Node 20 that slows the whole server by a quarter, once it is first used. */
export const calls = new AsyncLocalStorage<RequestId>();

/** The request's id, from the context that the SDK gives a handler. */
export function idIn(context: unknown): RequestId | undefined {
  const { requestId, mcpReq } = (context ?? {}) as { requestId?: RequestId; mcpReq?: { id?: RequestId } };
  return mcpReq?.id ?? requestId;
}

export function idOfCall(context: unknown): RequestId | undefined {
  return calls.getStore() ?? idIn(context);
}

/** `record` replaces the file now and then, and keeps reading the old one for much longer than this. */
const REOPEN_MS = 50;

let opened: { descriptor: number; at: number } | undefined;

function descriptor(): number {
  if (opened === undefined || (mode === "live" && now() - opened.at > REOPEN_MS)) {
    const old = opened;
    opened = { descriptor: open(file, "a", 0o600), at: now() };
    if (old) close(old.descriptor);
  }
  return opened.descriptor;
}

function emit(event: TapEvent | EnvironmentEvent): void {
  const isWritten = attempt(() => {
    const line = Buffer.from(`${JSON.stringify(event)}\n`);
    return write(descriptor(), line) === line.length;
  });
  if (!isWritten) attempt(() => chmod(file, EVENTS_LOST_MODE));
}

/** The calls that run for real in the sandbox and have no answer yet. */
export const running = new Map<RequestId, Reads>();

function withStack(event: TapEvent | EnvironmentEvent): typeof event {
  if (event.type !== "effect" || event.id === undefined) return event;
  return { ...event, stack: framesOfAction(event.id, event.effect.kind === "http") };
}

export const channel: TapChannel = {
  emit: (event) => emit(withStack(event)),
  currentId: () => calls.getStore(),
  isRunning: (id) => running.has(id),
  seesEntry: (id) => isIntercepted(id) || running.get(id)?.call.beginsAtHandler === true,
  unwatched,
  validated: (id, input, output) => attempt(() => running.get(id)?.validated(input, output)),
};

let enteredId: RequestId | undefined;

export const lastEntered = () => enteredId;

/** Reports a handler's entry, and says whether it may run. */
export function enter(id: RequestId | undefined, value: unknown, code?: () => ArgumentCode): boolean {
  enteredId = id;
  if (id !== undefined) {
    emit({ type: "entry", id, value: textOf(value) });
    attempt(() => running.get(id)?.entered(value, code));
  }
  return !isIntercepted(id);
}

/** A getter or proxy in the value may throw. */
export const textOf = (value: unknown) =>
  attempt(() => unwatched(() => taggedText(value))) ?? taggedText(Symbol());

/** `isError` skips the SDK's check of the result against the output schema. */
export function errorResult(text: string) {
  return { content: [{ type: "text", text: `argproof: ${text}` }], isError: true };
}
