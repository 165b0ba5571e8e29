import { addNotice, matcher, type Target } from "../audit/tools.js";
import type { AuditOptions } from "../inputs/options.js";
import { StartError } from "../mcp/client.js";
import type { Mode, Notice, Origin } from "../run/types.js";
import { notice } from "../wording/wording.js";
import type { Server } from "./server.js";

/** How a sample of that tool and origin may be sent. Undefined where it may not. */
export type Router = (tool: string, origin: Origin) => Mode | undefined;

/** Gives each tool the first mode that holds. Only the caller's own options can make one live. */
export async function decideModes(server: Server, targets: Target[], options: AuditOptions): Promise<Router> {
  const { first } = server;
  const names = first.listing.tools.map(({ name }) => name);
  const isLive = matcher("--live", options.live ?? [], names);
  const isFullyLive = matcher("--live-generated", options.liveGenerated ?? [], names);
  if (!options.plan) await first.proveHolding();

  const needsSafeRoute = (name: string) =>
    !isFullyLive(name) && !(isLive(name) && options.samples !== undefined);
  const needsSandbox = targets.some(({ tool }) => needsSafeRoute(tool.name) && first.whyNotHeld(tool.name));
  const noSandbox = needsSandbox ? await trySandbox(server) : undefined;

  const safeRoutes = new Map<string, Mode>();
  for (const { tool } of targets) {
    const notHeld = first.whyNotHeld(tool.name);
    const safe = notHeld === undefined ? "dry-run" : needsSandbox && !noSandbox ? "sandbox" : undefined;
    if (safe) safeRoutes.set(tool.name, safe);
    tool.mode = isLive(tool.name) || isFullyLive(tool.name) ? "live" : (safe ?? "skipped");
    if (notHeld === undefined || !needsSafeRoute(tool.name)) continue;
    if (!server.isRemote) addNotice(tool, notice(`not-held:${notHeld}`));
    if (noSandbox) addNotice(tool, tool.mode === "live" ? notice("generated-not-sent") : noSandbox);
  }
  return (tool, origin) =>
    isFullyLive(tool) || (isLive(tool) && origin !== "generated") ? "live" : safeRoutes.get(tool);
}

async function trySandbox(server: Server): Promise<Notice | undefined> {
  const unavailable = await server.openSandbox();
  if (unavailable) return unavailable;
  try {
    await server.session("sandbox");
    return undefined;
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    return notice("sandbox-no-start", { detail: error.message });
  }
}
