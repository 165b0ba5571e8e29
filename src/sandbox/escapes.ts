/** The ways to escape that the self-test tries, each with the target that argproof set up for it. */
export interface Targets {
  /** A port on the loopback address. */
  network: number;
  socket: string;
  pipe: string;
  file: string;
  /** A process id. */
  signal: number;
}

export type Escape = keyof Targets;
