import { groupBy } from "../common/group.js";
import type { AuditOptions } from "../inputs/options.js";
import type { Layers } from "../layers/layers.js";
import { varyingDefaults } from "../rules/trace/defaults.js";
import { DIRECT, type Run, type Trace } from "../run/types.js";
import { BASE_SCENARIO, type Sample } from "../samples/types.js";
import { decideModes } from "../server/modes.js";
import type { Server } from "../server/server.js";
import { startTrace } from "../trace/start.js";
import { notice } from "../wording/wording.js";
import { type CallOptions, callServer } from "./calls.js";
import { onlySample, sampleOf } from "./samples.js";
import { addNotice, type Target } from "./tools.js";
import { withWorkingBases } from "./working-base.js";

/** Sends the run's samples to the server, then through each layer. */
export async function sendSamples(
  run: Run,
  targets: Target[],
  server: Server | undefined,
  through: Layers | undefined,
  options: AuditOptions,
): Promise<void> {
  const byName = new Map(targets.map((target) => [target.tool.name, target]));
  const calling: CallOptions | undefined = server && {
    server,
    targets: byName,
    routeOf: await decideModes(server, targets, options),
    plan: options.plan,
    onNotice: (added) => addNotice(run, added),
    onProgress: options.onProgress,
  };
  const direct = await sendDirect(run.traces, calling, options.sample);
  run.traces = direct;
  if (calling && !options.plan) {
    noteUnproven(direct, byName);
    noteVaryingDefaults(direct, byName);
  }
  if (through === undefined) return;

  let forwarded: Trace[] = [];
  const forward =
    calling &&
    (async (samples: Sample[]) => {
      forwarded = samples.map((sample) => startTrace(sample, DIRECT, byName.get(sample.tool)?.reference));
      await callServer(forwarded, calling);
      return forwarded;
    });
  const { traceThrough } = await import("./through.js");
  const passed = await traceThrough(through, targets, direct.map(sampleOf), { forward, direct });
  run.layers = [...passed.layers, ...run.layers];
  // A plan lists what the server would be sent, which includes what the layers make of the samples.
  run.traces = options.plan ? [...direct, ...forwarded] : [...(calling ? direct : []), ...passed.traces];
  for (const [name, notices] of passed.notices) {
    for (const each of notices) addNotice((byName.get(name) as Target).tool, each, { inconclusive: true });
  }
}

/** In the sandbox a call is read beside its siblings, so those are sent even where `only` one is wanted. */
async function sendDirect(
  traces: Trace[],
  calling: CallOptions | undefined,
  only: string | undefined,
): Promise<Trace[]> {
  const narrow = (all: Trace[]) => (only === undefined ? all : onlySample(only, all));
  if (calling === undefined) return narrow(traces);
  const isSandboxed = ({ tool, origin }: Trace) =>
    !calling.plan && calling.routeOf(tool, origin) === "sandbox";
  const isAlone =
    traces.some((trace) => trace.sample === only && !isSandboxed(trace)) || !traces.some(isSandboxed);
  const sent = isAlone ? narrow(traces) : traces.filter((trace) => only === undefined || isSandboxed(trace));
  await callServer(sent, calling);
  return isAlone ? sent : narrow(await withWorkingBases(sent, calling));
}

/** Rejections prove nothing of a tool that takes no call at all. */
function noteUnproven(traces: Trace[], targets: Map<string, Target>): void {
  const sentTo = new Set<string>();
  const sentLive = new Set<string>();
  for (const { tool: name, scenario, outcome, mode, sample, detail = "" } of traces) {
    if (outcome === "skipped") continue;
    sentTo.add(name);
    if (mode === undefined) sentLive.add(name);
    if (scenario === BASE_SCENARIO && outcome !== "handled") {
      const { tool } = targets.get(name) as Target;
      const unseen =
        (mode ?? tool.mode) === "sandbox"
          ? notice("sandbox-unseen", { detail })
          : notice("base-unseen", { sample });
      addNotice(tool, outcome === "error" ? unseen : notice("base-failed", { sample }), {
        inconclusive: true,
      });
    }
  }
  for (const { tool } of targets.values()) {
    if (tool.mode === "live" && !sentLive.has(tool.name)) addNotice(tool, notice("nothing-live"));
    if (tool.mode !== "skipped" && !sentTo.has(tool.name)) tool.inconclusive = true;
  }
}

function noteVaryingDefaults(traces: Trace[], targets: Map<string, Target>): void {
  for (const [name, ofTool] of groupBy(traces, (trace) => trace.tool)) {
    const target = targets.get(name) as Target;
    const dynamic = new Set([
      ...(target.tool.dynamicDefaults ?? []),
      ...varyingDefaults(target, ofTool, Date.now()),
    ]);
    if (dynamic.size > 0) target.tool.dynamicDefaults = [...dynamic];
  }
}
