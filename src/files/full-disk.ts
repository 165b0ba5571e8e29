import { tmpdir } from "node:os";
import { InputError } from "../common/errors.js";

/** A full disk as an error for the user, or else `error` itself. A write to a user's own file explains itself. */
export function explainFullDisk(error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code !== "ENOSPC" && code !== "EDQUOT") return error;
  return new InputError(
    `Can't write temporary files in ${tmpdir()}: the disk is full. Free some space, or set TMPDIR to another folder.`,
  );
}
