import { closeSync, openSync, rmSync } from "node:fs";
import { InputError, messageOf } from "../common/errors.js";

const TRIES = 200;
const PAUSE_MS = 25;

/** Runs the synchronous `update` while no other argproof updates the file. It waits five seconds for its turn. */
export function withLock<T>(path: string, update: () => T, tries = TRIES): T {
  const lock = `${path}.lock`;
  for (let tried = 1; !create(lock); tried++) {
    if (tried >= tries)
      throw new InputError(`Another argproof is updating ${path}. If none is running, delete ${lock}.`);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
  try {
    return update();
  } finally {
    rmSync(lock, { force: true });
  }
}

function create(lock: string): boolean {
  try {
    closeSync(openSync(lock, "wx"));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw new InputError(`Can't write ${lock}: ${messageOf(error)}.`);
  }
}
