// From samples to traces: every call of a run is made here.
import { groupBy } from "../common/group.js";
import type { AuditOptions } from "../inputs/options.js";
import type { Layers } from "../layers/layers.js";
import { byName, type Target } from "../mcp/targets.js";
import { describeTool } from "../rules/describe-tool.js";
import { DIRECT } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import { decideModes } from "../server/modes.js";
import type { Server } from "../server/server.js";
import { layerCoverage, serverCoverage } from "../trace/coverage.js";
import { listingChanges } from "../trace/relistings.js";
import { tracesOf } from "../trace/traces.js";
import { withUses } from "../trace/uses/with-uses.js";
import { followFurther } from "./follow-further.js";
import { observe } from "./observe.js";
import { repeatFills } from "./repeat-fills.js";

interface Gathering {
  checked: Target[];
  /** Absent for `lint`, which makes no call. */
  samples?: Sample[];
  server?: Server;
  through?: Layers;
  options: AuditOptions;
}

/** `shown` are the traces to report. A replayed sample is judged beside its siblings, and reported alone. */
export async function gather({ checked, samples, server, through, options }: Gathering) {
  const { plan, onProgress } = options;
  const targets = byName(checked);
  const modes = server && samples && (await decideModes(server, targets, options));
  const sending = server && modes && { server, targets, modes, plan, onProgress };
  const context = { targets, server: server && modes && { layer: server.layer(), modes } };
  const observed = await observe(samples ?? [], { ...context, sending, through, only: options.sample });
  const relisted = listingChanges(server && !samples ? await server.relist() : observed.relistings, targets);

  const traced = tracesOf(observed, context);
  const repeats = sending ? await repeatFills(traced, observed.samples, sending, context) : [];
  const { traces, tools: firstUses } = withUses(traced, observed.atServer, targets);
  const uses = sending ? await followFurther(firstUses, observed.samples, sending, context) : firstUses;
  server?.checkNoEventsLost();

  const only = plan ? undefined : options.sample;
  const shown = only === undefined ? traces : traces.filter(({ sample }) => sample === only);
  const shownByTool = groupBy(shown, ({ tool }) => tool);
  const repeatsByTool = groupBy(repeats, ({ tool }) => tool);
  const tools = checked.map((target) => {
    const { name } = target.listed;
    const mode = modes?.ofTool(name) ?? "skipped";
    const known = { mode, stack: server?.stackOf(name), dynamicDefaults: relisted.dynamicDefaults.get(name) };
    const own = [...(shownByTool.get(name) ?? []), ...(repeatsByTool.get(name) ?? [])];
    return describeTool(target, { ...known, ...uses.get(name) }, own);
  });
  const coverage = (plan ? [] : tools).flatMap(({ tool }) => {
    const own = shownByTool.get(tool.name) ?? [];
    const direct = own.filter(({ via }) => via === DIRECT);
    return [...(sending ? serverCoverage(tool, direct) : []), ...layerCoverage(own)];
  });
  return {
    tools,
    traces,
    shown,
    only,
    layers: [...observed.layers, ...(server ? [server.layer()] : [])],
    // Only these point to a line of the server's code, and the rest need not stay in memory.
    acting: observed.atServer.filter(({ events }) => events.some(({ type }) => type === "effect")),
    caveats: [...[modes, server, observed, relisted].flatMap((step) => step?.caveats ?? []), ...coverage],
  };
}
