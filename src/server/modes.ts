import { StartError } from "../mcp/client.js";
import { type Targets, toolMatcher } from "../mcp/targets.js";
import type { Caveat } from "../run/caveats.js";
import type { Mode, Notice } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { notice } from "../wording/wording.js";
import type { Server, ServerOptions } from "./server.js";

export interface Modes {
  ofTool(name: string): Mode | "skipped";
  /** A live tool's generated samples still go in a safe mode. */
  ofSample(sample: Sample): Mode | "skipped";
  /** Why a tool's mode is not a deeper one. */
  caveats: Caveat[];
}

/** Gives each tool the first safe mode that works. Only the caller's own options can make one live. */
export async function decideModes(server: Server, targets: Targets, options: ServerOptions): Promise<Modes> {
  const { first } = server;
  const names = first.listing.tools.map(({ name }) => name);
  const isLive = toolMatcher("--live", options.live ?? [], names);
  const isFullyLive = toolMatcher("--live-generated", options.liveGenerated ?? [], names);
  if (!options.plan) await first.proveInterception();

  const needsSafeMode = (name: string) =>
    !isFullyLive(name) && !(isLive(name) && options.samples !== undefined);
  const needsSandbox = [...targets.keys()].some(
    (name) => needsSafeMode(name) && first.whyNotIntercepted(name),
  );
  const noSandbox = needsSandbox ? await trySandbox(server) : undefined;

  const safeModes = new Map<string, Mode>();
  const caveats: Caveat[] = [];
  for (const tool of targets.keys()) {
    const why = first.whyNotIntercepted(tool);
    if (why === undefined) safeModes.set(tool, "dry-run");
    else if (needsSandbox && !noSandbox) safeModes.set(tool, "sandbox");
    if (why === undefined || !needsSafeMode(tool)) continue;
    if (!server.isRemote) caveats.push({ tool, notice: notice(`not-held:${why}`) });
    if (noSandbox) caveats.push({ tool, notice: isLive(tool) ? notice("generated-not-sent") : noSandbox });
  }
  const modeOf = (tool: string, isWritten: boolean) =>
    isFullyLive(tool) || (isWritten && isLive(tool)) ? "live" : (safeModes.get(tool) ?? "skipped");
  return {
    ofTool: (tool) => modeOf(tool, true),
    ofSample: ({ tool, origin }) => modeOf(tool, origin !== "generated"),
    caveats,
  };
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
