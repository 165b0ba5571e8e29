import { readFileSync, statSync } from "node:fs";
import { attempt } from "../common/attempt.js";
import { InputError, messageOf } from "../common/errors.js";

const MEGABYTE = 1024 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

const filesRead = new Set<string>();

/** Every file that this process has read, so that no output replaces one. */
export const readSoFar = () => [...filesRead];

export const isFile = (path: string) => attempt(() => statSync(path).isFile()) ?? false;

export function readText(path: string, maxMegabytes = 256): string {
  filesRead.add(path);
  try {
    if (statSync(path).size > maxMegabytes * MEGABYTE)
      throw new Error(`it is larger than ${maxMegabytes} MB`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new InputError(`Can't read ${path}: ${cause}.`);
  }
}

/** "FILE:LINE:COLUMN" for an offset into the file's text. */
export function positionIn(path: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
