import { resolve } from "node:path";
import { HostConfig } from "../inputs/host-config.js";
import type { AuditOptions, RunKind } from "../inputs/options.js";
import { checkOneSource } from "../inputs/source.js";
import { exitCodeOf, type Fleet } from "../run/fleet.js";
import type { ReportFlags } from "./options.js";

/** The config, parsed once for all its entries, and the names that `--server` selects in it. */
export function selectEntries(kind: RunKind, config: string, options: AuditOptions) {
  checkOneSource(kind, options);
  const hostConfig = new HostConfig(config, resolve());
  return { config, hostConfig, names: hostConfig.select([options.server ?? []].flat()) };
}

export async function emitFleet(fleet: Fleet, flags: ReportFlags): Promise<void> {
  const [{ deliver }, { renderFleet }] = await Promise.all([
    import("./output.js"),
    import("../report/fleet/render.js"),
  ]);
  await deliver((format, options) => renderFleet(fleet, format, options), flags);
  process.exitCode = exitCodeOf(fleet, flags.failOn);
}
