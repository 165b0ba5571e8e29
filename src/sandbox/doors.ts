/** The ways out that the self-test tries, each with what it aims at. */
export interface Targets {
  /** A port on the loopback address. */
  network: number;
  socket: string;
  pipe: string;
  file: string;
  /** A process id. */
  signal: number;
}

export type Door = keyof Targets;
