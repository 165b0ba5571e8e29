import { randomUUID } from "node:crypto";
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
import { InputError, messageOf } from "../run/errors.js";

/** Text, or its pieces where one string would be too large. */
export type Content = string | Iterable<string>;

/**
 * Writes the file whole or not at all. The work is synchronous, so a signal is handled only once no
 * draft is left. With `overwrite: false` an existing file is an error.
 */
export function writeWhole(path: string, content: Content, { overwrite = true } = {}): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !overwrite) throw new InputError(`${path} exists already, and is left as it is.`);
  if (old?.isDirectory()) throw new InputError(`Can't write ${path}: it is a folder.`);
  const target = old?.isFile() ? realpathSync(path) : path;
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    // A device or pipe, such as /dev/stdout, must not be replaced by a file.
    if (old && !old.isFile()) {
      writeTo(path, "w", content);
      return;
    }
    mkdirSync(dirname(target), { recursive: true });
    writeTo(draft, "wx", content, old?.mode);
    (overwrite ? renameSync : linkSync)(draft, target);
  } catch (error) {
    throw new InputError(`Can't write ${path}: ${messageOf(error).replaceAll(draft, path)}.`);
  } finally {
    if (existsSync(draft)) rmSync(draft);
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
