import type { Launch } from "../mcp/types.js";
import type { Notice } from "../run/types.js";
import type { Network } from "../stand-in/loopback.js";
import type { ProofEvent } from "../tap/events.js";
import type { FileView } from "./file-view.js";
import type { Usage } from "./limits.js";

export interface Sandbox {
  /** A self-test that is still running, which gives its failure. A server may start meanwhile, but gets no call. */
  pendingTest?: Promise<Notice | undefined>;
  /** The same launch, inside the sandbox. Use each result once; every start gets fresh files. */
  confine(launch: Launch): Launch;
  /** The same, with a network that the stand-in can listen on. Undefined where this sandbox or system has none. */
  withNetwork(): Promise<ConfineWithNetwork | undefined>;
  close(): void;
}

/** The program starts once `prepare` has resolved. */
export type ConfineWithNetwork = (launch: Launch, prepare: (network: Network) => Promise<void>) => Launch;

export interface SandboxOptions {
  /** Paths to show besides those that the launch is found to need. */
  readable: string[];
  /** The one file outside that can be written. It must exist. */
  tapFile: string;
  /** Shown read-only, with the changes that argproof makes to it. */
  standInFolder: string;
  /** The tap's answer from a start outside the sandbox, if there was one. */
  proof?: ProofEvent;
}

/** What either kind of sandbox is made from. */
export interface Setting extends SandboxOptions {
  /** A private folder, which the view shows. */
  folder: string;
  view: FileView;
  limits: Usage;
}
