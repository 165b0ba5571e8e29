// How the script gets from argproof to the observer: a small file that the sandbox shows read-only.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import type { RequestId } from "../mcp/types.js";
import { commandOutputOf, DEFAULT_SCRIPT, type Script } from "./answers.js";

/** The environment variable that names the file. */
export const SCRIPT_FILE = "ARGPROOF_STAND_IN";

export interface SharedScript extends Script {
  /** Loopback ports on which the server's settings name a back end. */
  backEndPorts: number[];
  /** Ports on which argproof itself listens inside the sandbox. */
  standInPorts: number[];
  /** The only call that is running, which is therefore behind any request that can't be traced. */
  soleCall?: RequestId;
}

export function writeScript(file: string, script: SharedScript): void {
  // The Python tap answers commands too, and has no copy of the generic answers.
  const forBothTaps = { ...script, commandOutput: commandOutputOf(script.generic) };
  // In place, since the sandbox's mount would keep showing a file that was replaced. Spaces cover what is
  // left of a longer script, because shortening a file can wait milliseconds for the disk.
  const text = JSON.stringify(forBothTaps);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  const spaces = " ".repeat(Math.max(0, (size ?? 0) - Buffer.byteLength(text)));
  writeFileSync(file, text + spaces, { mode: 0o600, flag: size === undefined ? "w" : "r+" });
}

/** A function that gives the current script. */
export function scriptReader(file: string | undefined): () => SharedScript {
  let script: SharedScript = { ...DEFAULT_SCRIPT, backEndPorts: [], standInPorts: [] };
  return () => {
    try {
      if (file) script = JSON.parse(readFileSync(file, "utf8"));
    } catch {
      // It is being rewritten, so no call is running and the last script will do.
    }
    return script;
  };
}
