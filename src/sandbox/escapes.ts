/** What the self-test sets up, outside the sandbox, for the probe to aim at. */
export interface Targets {
  /** A port on the loopback address. */
  port: number;
  socket: string;
  /** A named pipe. Windows has none in the file system. */
  pipe?: string;
  /** The probe tries to make a file here for each of `WRITING_ESCAPES`, under its name. */
  folder: string;
  pid: number;
}

/** A write to an overlay succeeds inside, so these have escaped only if the file exists outside. */
export const WRITING_ESCAPES = ["file", "database", "child"] as const;

export type Escape =
  | (typeof WRITING_ESCAPES)[number]
  | ("network" | "socket" | "pipe" | "signal" | "debugger" | "priority" | "environment");

/** The environment variable that says how many of a Node process's first options are the sandbox's own. */
export const OWN_OPTION_COUNT = "ARGPROOF_OWN_OPTIONS";
