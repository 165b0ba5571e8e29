import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(program) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Skips a test that lacks an outside program on a user's machine, and fails it in CI. */
export function need(context, present, reason) {
  if (present) return;
  if (process.env.CI) throw new Error(reason);
  context.skip(reason);
}
