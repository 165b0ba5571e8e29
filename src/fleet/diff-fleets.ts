import { diffRuns, type RunDiff } from "../acceptance/diff.js";
import { type Fleet, worstOf } from "../run/fleet.js";
import { FORMAT_VERSION } from "../run/types.js";
import type { Verdict } from "../run/verdict.js";

/** What differs between two fleets, server by server. */
export interface FleetDiff {
  formatVersion: typeof FORMAT_VERSION;
  kind: "fleet-diff";
  verdict: Verdict;
  servers: ServerDiff[];
}

export interface ServerDiff {
  name: string;
  verdict: Verdict;
  /** Why there are no two runs to compare. */
  change?: "added" | "removed" | "not-started";
  diff?: RunDiff;
}

export function diffFleets(before: Fleet, after: Fleet, options?: Parameters<typeof diffRuns>[2]): FleetDiff {
  const byName = ({ servers }: Fleet) => new Map(servers.map((server) => [server.name, server]));
  const [was, is] = [byName(before), byName(after)];
  const servers = [...new Set([...is.keys(), ...was.keys()])].map((name): ServerDiff => {
    const [older, newer] = [was.get(name), is.get(name)];
    if (!older || !newer) return { name, verdict: "failed", change: older ? "removed" : "added" };
    if (!older.run || !newer.run) return { name, verdict: "incomplete", change: "not-started" };
    const diff = diffRuns(older.run, newer.run, options);
    return { name, verdict: diff.verdict, diff };
  });
  return { formatVersion: FORMAT_VERSION, kind: "fleet-diff", verdict: worstOf(servers) as Verdict, servers };
}
