import { availableParallelism } from "node:os";
import { runAudit } from "../audit/audit.js";
import { InputError } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import { explainFullDisk } from "../files/full-disk.js";
import type { HostConfig } from "../inputs/host-config.js";
import type { AuditOptions } from "../inputs/options.js";
import type { SourceOptions } from "../inputs/source.js";
import type { Fleet, FleetServer } from "../run/fleet.js";
import { FORMAT_VERSION } from "../run/types.js";
import { verdictOf } from "../run/verdict.js";
import { prepareSuppressions } from "../suppressions/set-aside.js";

export interface FleetOptions extends AuditOptions {
  config: string;
  hostConfig: HostConfig;
  /** How many servers to check at once. */
  jobs?: number;
}

/** One more than the cores, since a server often waits. Many more would make servers time out. */
const DEFAULT_JOBS = Math.min(availableParallelism() + 1, 8);

/** These are about one server. A header or a live handler that was meant for one must not reach the others. */
const FOR_ONE_SERVER = {
  headers: "--header",
  live: "--live",
  liveGenerated: "--live-generated",
  contract: "--contract",
  updateBaseline: "--update-baseline",
  samples: "--samples",
  tool: "--tool",
  plan: "--plan",
} satisfies Partial<Record<keyof AuditOptions, string>>;

/** Checks the named entries of a config, several at a time. One that fails to start stops no other. */
export async function auditFleet(
  kind: "audit" | "lint",
  names: string[],
  options: FleetOptions,
): Promise<Fleet> {
  const { config, hostConfig, jobs = DEFAULT_JOBS } = options;
  for (const [option, flag] of Object.entries(FOR_ONE_SERVER)) {
    if (options[option as keyof AuditOptions])
      throw new InputError(
        `${flag} is for one server, and ${names.length} are selected. Choose one with --server.`,
      );
  }
  if (options.profile) (await import("../rules/schema/profiles.js")).checkProfileNames(options.profile);
  // A bad option or file is told once, and not as a failure of each server.
  prepareSuppressions(options);
  const enabled = names.filter((name) => !hostConfig.isDisabled(name));
  if (enabled.length === 0) throw new InputError(`${config} disables every selected server.`);

  const date = new Date().toISOString();
  const shared = {
    ...options,
    onMessage: withoutRepeats(options.onMessage),
    onProgress: undefined,
    inFleet: true,
  };
  const servers: FleetServer[] = [];
  const waiting = enabled.entries();
  const work = async () => {
    for (const [index, name] of waiting) servers[index] = await auditEntry(kind, name, shared);
  };
  await Promise.all(enabled.slice(0, jobs).map(work));
  const disabled = names.filter((name) => hostConfig.isDisabled(name));
  return { formatVersion: FORMAT_VERSION, kind: "fleet", argproof: VERSION, date, config, servers, disabled };
}

async function auditEntry(
  kind: "audit" | "lint",
  name: string,
  options: SourceOptions,
): Promise<FleetServer> {
  try {
    const run = await runAudit(kind, { ...options, server: name });
    return { name, verdict: verdictOf(run), run };
  } catch (thrown) {
    const error = explainFullDisk(thrown);
    // Only an InputError's message has been masked.
    const unexpected = "argproof failed unexpectedly. To see why, choose this server alone with --server.";
    return { name, verdict: "not-started", error: error instanceof InputError ? error.message : unexpected };
  }
}

function withoutRepeats(onMessage: AuditOptions["onMessage"]): AuditOptions["onMessage"] {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) onMessage?.(message);
    said.add(message);
  };
}
