import { getOwn } from "../json/value.js";
import { judge } from "../rules/judge.js";
import { checkProfileNames } from "../rules/schema/profiles.js";
import { varyingDefaults } from "../rules/trace/defaults.js";
import { InputError } from "../run/errors.js";
import { groupBy } from "../run/group.js";
import { Masker, maskRun, sensitivityOf } from "../run/mask.js";
import { DIRECT, FORMAT_VERSION, type Run, type Trace } from "../run/types.js";
import { VERSION } from "../run/version.js";
import { BASE_SCENARIO, type Sample } from "../samples/types.js";
import { notice } from "../wording/wording.js";
import type { RunKind } from "./audit.js";
import { type CallOptions, callServer } from "./calls.js";
import { decideModes } from "./modes.js";
import type { AuditOptions } from "./options.js";
import { checkSampleTools, readGivenSamples, sampleOf, startTraces } from "./samples.js";
import { DEFAULT_TIMEOUT_SECONDS, type Server } from "./server.js";
import type { Resolved } from "./source.js";
import type { ThroughOptions } from "./through.js";
import { addNotice, matcher, relist, type Target, targetOf } from "./tools.js";
import { startTrace } from "./traces.js";
import { withWording } from "./worded.js";

/** Samples go one way: through layers and the server into traces, then through rules into a run. */
export async function examine(
  kind: RunKind,
  resolved: Resolved,
  starting: Promise<Server> | undefined,
  options: AuditOptions,
): Promise<Run> {
  const contract = resolved.contract;
  const sends = kind !== "lint";
  const profiles = [...new Set(options.profile)];
  checkProfileNames(profiles);
  const through = sends ? await layersToSwap(kind, resolved, options) : undefined;
  const given = sends ? readGivenSamples(options) : undefined;

  const server = await starting;
  const listed = server?.first.listing.tools ?? resolved.tools ?? [];
  const names = listed.map(({ name }) => name);
  if (names.length === 0) throw new InputError("There are no tools to check: the list is empty.");
  if (contract) {
    const { checkFieldsExist, checkToolsExist } = await import("../contract/read.js");
    checkToolsExist(contract, names);
    checkFieldsExist(contract, listed);
  }
  if (given) checkSampleTools(given, names);

  const isSelected = selector(names, given && [...given, ...(contract?.samples ?? [])], options);
  let targets = listed.filter(({ name }) => isSelected(name)).map(targetOf);
  const stacks = new Map(
    server?.first.proofs.flatMap(({ tools }) => tools.map(({ name, stack }) => [name, stack])),
  );
  for (const { tool } of targets) tool.stack = stacks.get(tool.name);

  const run: Run = {
    formatVersion: FORMAT_VERSION,
    kind,
    argproof: VERSION,
    date: new Date().toISOString(),
    source: { ...resolved.source, ...server?.first.client.serverInfo },
    layers: server ? [server.layer()] : [],
    tools: [],
    traces: [],
    findings: [],
    profiles: profiles.length > 0 ? profiles : undefined,
    contract: sends ? contract?.summary : undefined,
  };

  if (sends) {
    // Of two tools with one name, a call can reach only one.
    const callable = [
      ...new Map(targets.toReversed().map((target) => [target.tool.name, target])).values(),
    ].reverse();
    run.traces = startTraces(callable, { given, contract, only: options.sample });
    if (options.sample !== undefined)
      targets = targets.filter(({ tool }) => tool.name === run.traces[0]?.tool);
    await sendSamples(
      run,
      callable.filter((target) => options.sample === undefined || targets.includes(target)),
      server,
      through,
      options,
    );
  } else if (server) await relist(server.first, targets);
  const closing = server?.reset();

  run.tools = targets.map(({ tool }) => tool);
  run.findings = judge(targets, { ...run, profiles });
  const sensitive = (name: string) => getOwn(contract?.tools, name)?.sensitive ?? [];
  const sensitivities = new Map(
    targets.map(({ tool, reference }) => [tool.name, sensitivityOf(reference, sensitive(tool.name))]),
  );
  maskRun(run, new Masker(resolved.secrets), sensitivities);
  await closing;

  if (!contract || !sends || options.plan) return withWording(run);
  const { holdToContract } = await import("./agreement.js");
  const partial = Boolean(options.tool ?? options.samples ?? options.sample ?? options.through);
  return withWording(
    holdToContract(run, contract, { updateBaseline: options.updateBaseline ?? false, partial }),
  );
}

interface Layers extends Omit<ThroughOptions, "forward" | "direct"> {
  names: string[];
}

/** The layers to swap, which are checked before any call is sent. */
async function layersToSwap(
  kind: RunKind,
  { contract }: Resolved,
  options: AuditOptions,
): Promise<Layers | undefined> {
  const { cwd = process.cwd(), install = false, timeout = DEFAULT_TIMEOUT_SECONDS, onMessage } = options;
  const names =
    options.through ?? (options.sample === undefined ? contract?.summary.through : undefined) ?? [];
  if (names.length === 0) {
    if (kind === "compare")
      throw new InputError("Name the layers to compare, as in: --through ajv,ajv:defaults");
    return undefined;
  }
  const isContracts = names.every((name) => contract?.summary.through.includes(name));
  const layers = {
    names,
    cwd: (isContracts && contract?.folder) || cwd,
    install,
    timeoutMs: timeout * 1000,
    onMessage,
  };
  (await import("./through.js")).checkLayerNames(names, layers);
  return layers;
}

function selector(
  names: string[],
  written: Sample[] | undefined,
  { tool, sample }: AuditOptions,
): (name: string) => boolean {
  const isNamed = tool ? matcher("--tool", tool, names) : () => true;
  if (written === undefined) {
    // A generated id starts with its tool's name. If none fits, all are searched for the nearest id.
    const mayOwn = (name: string) => sample?.startsWith(name) ?? true;
    return names.some(mayOwn) ? (name) => isNamed(name) && mayOwn(name) : isNamed;
  }
  const sampled = new Set(written.map((each) => each.tool).filter(isNamed));
  if (sampled.size === 0) throw new InputError("No sample is for a selected tool.");
  return (name) => sampled.has(name);
}

async function sendSamples(
  run: Run,
  targets: Target[],
  server: Server | undefined,
  through: Layers | undefined,
  options: AuditOptions,
): Promise<void> {
  const byName = new Map(targets.map((target) => [target.tool.name, target]));
  const direct = run.traces;
  const calling: CallOptions | undefined = server && {
    server,
    targets: byName,
    routeOf: await decideModes(server, targets, options),
    plan: options.plan,
    onNotice(added) {
      run.notices = [...(run.notices ?? []), added];
    },
    onProgress: options.onProgress,
  };
  if (calling) await callServer(direct, calling);
  if (options.plan) return;
  if (calling) noteUnproven(direct, byName);
  for (const [name, traces] of groupBy(direct, (trace) => trace.tool)) {
    const target = byName.get(name) as Target;
    const varying = varyingDefaults(target, traces);
    if (varying.length > 0)
      target.tool.dynamicDefaults = [...new Set([...(target.tool.dynamicDefaults ?? []), ...varying])];
  }
  if (through === undefined) return;

  const forward =
    calling &&
    (async (samples: Sample[]) => {
      const traces = samples.map((sample) => startTrace(sample, DIRECT, byName.get(sample.tool)?.reference));
      await callServer(traces, calling);
      return traces;
    });
  const { traceThrough } = await import("./through.js");
  const passed = await traceThrough(through.names, targets, direct.map(sampleOf), {
    ...through,
    forward,
    direct,
  });
  run.layers = [...passed.layers, ...run.layers];
  run.traces = [...(calling ? direct : []), ...passed.traces];
  for (const [name, notices] of passed.notices) {
    for (const each of notices) addNotice((byName.get(name) as Target).tool, each, { inconclusive: true });
  }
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
