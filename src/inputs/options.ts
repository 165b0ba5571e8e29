import type { ServerSpec } from "../mcp/server-spec.js";
import type { GivenSample } from "../samples/types.js";

export type RunKind = "audit" | "lint" | "compare";

/** Name one source: a command or URL, a host's config, a tool list, or a contract. */
export interface AuditOptions extends ServerSpec {
  /** A host's MCP config file, and the server's name in it, or globs that match one server. */
  config?: string;
  server?: string | string[];
  /** A file with a tool list or one schema. For `lint` and `compare` only. */
  tools?: string;
  /** A contract file. With no other source, `argproof.yaml` in `cwd` is used. */
  contract?: string;
  /** Variables that a contract may expand, besides those that begin `ARGPROOF_`. */
  allowEnv?: string[];
  /** Globs of the tools to audit; all by default. */
  tool?: string[];
  /** Globs of the tools to leave out. They get no call and no finding. */
  skipTool?: string[];
  /** Run no handler, not even in the sandbox. A tool that can't be intercepted is then skipped. */
  dryRun?: boolean;
  /** Globs of the tools whose real handlers run on given samples and contract cases. */
  live?: string[];
  /** Globs of the tools whose real handlers run on generated samples too. */
  liveGenerated?: string[];
  /** A samples file, or the samples, in place of generated ones. */
  samples?: string | GivenSample[];
  /** Only the sample with this id. */
  sample?: string;
  /** Validators and hosts to send each sample through as well. */
  through?: string[];
  /** Install an absent host into the cache. */
  install?: boolean;
  profile?: string[];
  /** More paths that a sandboxed server may read. */
  sandboxRead?: string[];
  /** Seconds to wait for an answer. */
  timeout?: number;
  /** A protocol version to speak, in place of finding one. */
  protocol?: string;
  /** Send no `tools/call`: each trace is `skipped`, and shows what would be sent. */
  plan?: boolean;
  updateBaseline?: boolean;
  /** Findings to set aside, each as RULE[:TOOL[/PATH]], with globs. */
  ignore?: string[];
  /** The file of known findings: `argproof.suppressions.json` in `cwd` by default, and none if false. */
  suppressions?: string | false;
  /** Write this run's findings to that file, and drop those that are fixed. */
  suppressAll?: boolean;
  /** Only drop those that are fixed. */
  pruneSuppressions?: boolean;
  /** Told what a user should see on the way, such as the command that a contract starts. */
  onMessage?(message: string): void;
  onProgress?(done: number, total: number): void;
}
