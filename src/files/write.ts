import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { InputError, systemCause } from "../common/errors.js";

/** Text, or its pieces where one string would be too large. */
export type Content = string | Iterable<string>;

/**
 * Writes the file whole or not at all. The work is synchronous, so a signal is handled only once no
 * temporary file is left. With `overwrite: false` an existing file is an error.
 */
export function writeWhole(path: string, content: Content, { overwrite = true } = {}): void {
  let temporary = "";
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !overwrite) throw new InputError(`${path} exists already, and is left as it is.`);
    if (old?.isDirectory()) throw new Error("it is a folder");
    if (old && !old.isFile()) {
      // A device or pipe, such as /dev/stdout, must not be replaced by a file.
      writeTo(path, "w", content);
      return;
    }
    const target = old ? realpathSync(path) : path;
    temporary = `${target}.${process.pid}-${Date.now()}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    writeTo(temporary, "wx", content, old?.mode);
    (overwrite ? renameSync : linkSync)(temporary, target);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Can't write ${path}: ${systemCause(error)}.`);
  } finally {
    if (existsSync(temporary)) rmSync(temporary);
  }
}

function writeTo(path: string, flags: "w" | "wx", content: Content, mode?: number): void {
  const descriptor = openSync(path, flags, mode);
  try {
    for (const piece of typeof content === "string" ? [content] : content) writeFileSync(descriptor, piece);
    if (flags === "wx") fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
