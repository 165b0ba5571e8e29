// Several servers of one host's config, as one JSON document. schemas/fleet.schema.json publishes it.
import type { FORMAT_VERSION, Run } from "./types.js";
import { EXIT_CODES, type FailOn, type Verdict, verdictOf } from "./verdict.js";

export interface Fleet {
  formatVersion: typeof FORMAT_VERSION;
  kind: "fleet";
  argproof: string;
  date: string;
  /** The host's config, as the user named it. */
  config: string;
  /** In the config's order. */
  servers: FleetServer[];
  /** The selected entries that the config switches off. */
  disabled: string[];
}

export type FleetServer =
  | { name: string; verdict: Verdict; run: Run; error?: undefined }
  | { name: string; verdict: "not-started"; run?: undefined; error: string };

export type ServerVerdict = FleetServer["verdict"];

/** A fleet's verdict is the first of these that any server has. */
export const WORST_FIRST = ["failed", "not-started", "incomplete", "passed"] as const;

/** The fleet with each verdict as `--fail-on` makes it. */
export function judgedAt(fleet: Fleet, failOn: FailOn): Fleet {
  const judged = (server: FleetServer) =>
    server.run ? { ...server, verdict: verdictOf(server.run, failOn) } : server;
  return { ...fleet, servers: fleet.servers.map(judged) };
}

export function worstOf(servers: { verdict: ServerVerdict }[]): ServerVerdict {
  return WORST_FIRST.find((verdict) => servers.some((server) => server.verdict === verdict)) ?? "passed";
}

export function exitCodeOf(fleet: Fleet, failOn: FailOn): number {
  const verdict = worstOf(judgedAt(fleet, failOn).servers);
  return EXIT_CODES[verdict === "not-started" ? "badInput" : verdict];
}
