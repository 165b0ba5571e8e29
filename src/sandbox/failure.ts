import { sep } from "node:path";
import { messageOf } from "../common/errors.js";
import type { Notice } from "../run/types.js";
import { notice } from "../wording/notice.js";

/** Why there is no sandbox, from the error that came while it was opened or tested. */
export function failureFrom(error: unknown): Notice {
  const { code, path } = error as NodeJS.ErrnoException;
  const isProgram = code === "ENOENT" && path !== undefined && !path.includes(sep);
  return isProgram
    ? notice("sandbox-needs-program", { program: path })
    : notice("sandbox-broken", { detail: messageOf(error) });
}
