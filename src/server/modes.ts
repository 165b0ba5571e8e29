import { type Targets, toolMatcher } from "../mcp/targets.js";
import type { Caveat } from "../run/caveats.js";
import type { Mode } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { notice } from "../wording/notice.js";
import type { Server, ServerOptions } from "./server.js";
import { Session } from "./session.js";

export interface Modes {
  ofTool(name: string): Mode | "skipped";
  /** A live tool's generated samples still go in a safe mode. */
  ofSample(sample: Sample): Mode | "skipped";
  /** Whether the tap can stop this tool's calls before the handler, in its safe mode. */
  isIntercepted(tool: string): boolean;
  /** Why a tool's mode is not a deeper one. */
  caveats: Caveat[];
}

/** Gives each tool the deepest safe mode that works. Only the caller's own options can make one live. */
export async function decideModes(server: Server, targets: Targets, options: ServerOptions): Promise<Modes> {
  const names = server.first.listing.tools.map(({ name }) => name);
  const isLive = toolMatcher("--live", options.live ?? [], names);
  const isFullyLive = toolMatcher("--live-generated", options.liveGenerated ?? [], names);
  const needSafeMode = [...targets.keys()].filter(
    (name) => !isFullyLive(name) && !(isLive(name) && options.samples !== undefined),
  );

  const triesSandbox = !options.dryRun && needSafeMode.length > 0;
  const inside = triesSandbox
    ? await server.sandboxed()
    : notice(server.isInContainer ? "in-container" : "dry-run-only");
  const isConfined = inside instanceof Session;
  const session = isConfined
    ? inside
    : needSafeMode.length > 0
      ? await server.session("dry-run")
      : server.first;
  if (!options.plan && needSafeMode.length > 0) await session.proveInterception();
  const isIntercepted = (tool: string) => session.whyNotIntercepted(tool) === undefined;

  const caveats: Caveat[] = [];
  for (const tool of needSafeMode) {
    const why = session.whyNotIntercepted(tool);
    if (why === undefined) continue;
    if (!server.isRemote && !server.isInContainer) caveats.push({ tool, notice: notice(`not-held:${why}`) });
    if (!isConfined) caveats.push({ tool, notice: isLive(tool) ? notice("generated-not-sent") : inside });
  }
  if (triesSandbox && !isConfined && needSafeMode.every(isIntercepted)) caveats.push({ notice: inside });
  if (isConfined && server.startedOutside) caveats.push({ notice: notice("started-outside") });

  const modeOf = (tool: string, isWritten: boolean) => {
    if (isFullyLive(tool) || (isWritten && isLive(tool))) return "live";
    return isConfined ? "sandbox" : isIntercepted(tool) ? "dry-run" : "skipped";
  };
  return {
    ofTool: (tool) => modeOf(tool, true),
    ofSample: ({ tool, origin }) => modeOf(tool, origin !== "generated"),
    isIntercepted,
    caveats,
  };
}
