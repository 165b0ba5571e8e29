// The first sample that edits a file may use up the text that the others are to replace. So each generated
// sample reads a file as it was before any call, unless that sample has written to it itself.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { RequestId } from "../../mcp/types.js";
import { currentScript } from "./actions.js";
import { channel } from "./channel.js";
import { wrap } from "./wrap.js";

const MAX_BYTES = 1_000_000;
const { copyFileSync, statSync } = fs;

/** `copy` is absent for a file that a call made, or that is too large to keep. */
const written = new Map<string, { copy?: string; writers: Set<RequestId> }>();

/** Call it before a call replaces the file's content. */
export function keepOriginal(path: string, id: RequestId): void {
  const key = resolve(path);
  const file = written.get(key) ?? { copy: copyOf(key), writers: new Set() };
  written.set(key, file);
  file.writers.add(id);
}

function copyOf(path: string): string | undefined {
  try {
    if (statSync(path).size > MAX_BYTES) return undefined;
    const copy = join(tmpdir(), `.argproof-original-${process.pid}-${written.size}`);
    copyFileSync(path, copy);
    return copy;
  } catch {
    // There is no such file yet.
    return undefined;
  }
}

export function readOriginals(): void {
  for (const [owner, method] of [
    [fs, "readFile"],
    [fs, "readFileSync"],
    [fs.promises, "readFile"],
  ] as const) {
    wrap(owner, method, (original, self, [path, ...rest]) => {
      const id = channel.currentId();
      const file = id !== undefined && typeof path === "string" ? written.get(resolve(path)) : undefined;
      const isFresh = file?.copy && !file.writers.has(id as RequestId) && currentScript().readsOriginals;
      return original.call(self, isFresh ? file.copy : path, ...rest);
    });
  }
}
