import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, systemCause } from "../common/errors.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const pending = new Set<() => void>();

function cleanAll(): void {
  for (const clean of [...pending].reverse()) clean();
}

function onSignal(signal: NodeJS.Signals): void {
  cleanAll();
  // Our listener is gone by now. Unless the program has its own, the signal ends it as it would have.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Runs the synchronous `clean` once: when the returned function is called, or when the process ends. */
export function atExit(clean: () => void): () => void {
  const listen = (method: "on" | "off") => {
    process[method]("exit", cleanAll);
    for (const signal of SIGNALS) process[method](signal, onSignal);
  };
  const once = () => {
    if (!pending.delete(once)) return;
    clean();
    if (pending.size === 0) listen("off");
  };
  if (pending.size === 0) listen("on");
  pending.add(once);
  return once;
}

export interface ScratchFolder {
  path: string;
  remove(): void;
}

/** A private folder that does not outlive the process. */
export function scratchFolder(): ScratchFolder {
  try {
    const path = mkdtempSync(join(tmpdir(), "argproof-"));
    return { path, remove: atExit(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 })) };
  } catch (error) {
    throw new InputError(
      `Can't write temporary files in ${tmpdir()}: ${systemCause(error)}. Set TMPDIR to another folder.`,
    );
  }
}
