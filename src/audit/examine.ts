import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group.js";
import { VERSION } from "../common/version.js";
import type { AuditOptions, RunKind } from "../inputs/options.js";
import { readGivenSamples, skippedTools, toolOfSample, toolSelector } from "../inputs/selection.js";
import type { Resolved } from "../inputs/source.js";
import { getOwn } from "../json/value.js";
import type { Layers } from "../layers/layers.js";
import { byName, type Target, targetOf } from "../mcp/targets.js";
import { maskRun } from "../privacy/mask.js";
import { describeTool } from "../rules/describe-tool.js";
import { judge } from "../rules/judge.js";
import { checkProfileNames } from "../rules/schema/profiles.js";
import { type Caveat, noticesOf } from "../run/caveats.js";
import { DIRECT, FORMAT_VERSION, type Run } from "../run/types.js";
import { makeSamples } from "../samples/make.js";
import type { Sample } from "../samples/types.js";
import { decideModes } from "../server/modes.js";
import type { Server } from "../server/server.js";
import { layerCoverage, serverCoverage } from "../trace/coverage.js";
import { listingChanges } from "../trace/relistings.js";
import { tracesOf } from "../trace/traces.js";
import { withUses } from "../trace/uses/with-uses.js";
import { withWording } from "../wording/english-run.js";
import { notice } from "../wording/wording.js";
import { followFurther } from "./follow-further.js";
import { observe } from "./observe.js";
import { repeatFills } from "./repeat-fills.js";

export interface Examination {
  kind: RunKind;
  resolved: Resolved;
  starting?: Promise<Server>;
  through?: Layers;
  options: AuditOptions;
  /** Gets the run with its true values, which must not be shown or stored. */
  onUnmasked?(run: Run): void;
}

/** samples → layers → server → observations → traces → rules → acceptance → privacy */
export async function examine(examination: Examination): Promise<Run> {
  const { kind, resolved, through, options } = examination;
  const { contract } = resolved;
  const { plan, onProgress } = options;
  const sends = kind !== "lint";
  const profiles = [...new Set(options.profile)];
  checkProfileNames(profiles);
  const given = sends ? readGivenSamples(options) : undefined;
  const server = await examination.starting;
  const { selected, isAll, ...selection } = await selectTools(examination, server, given);

  const sampled = sends ? sampleTools(examination, selected, given) : undefined;
  const checked = sampled?.targets ?? selected;
  const targets = byName(checked);

  const modes = server && sends ? await decideModes(server, targets, options) : undefined;
  const sending = server && modes && { server, targets, modes, plan, onProgress };
  const context = { targets, server: server && modes && { layer: server.layer(), modes } };
  const observed = await observe(sampled?.samples ?? [], {
    ...context,
    sending,
    through,
    only: options.sample,
  });
  const relistings = server && !sends ? await server.relist() : observed.relistings;
  const traced = tracesOf(observed, context);
  const repeats = sending ? await repeatFills(traced, observed.samples, sending, context) : [];
  const followed = withUses(traced, observed.atServer, targets);
  const uses = sending
    ? await followFurther(followed.tools, observed.samples, sending, context)
    : followed.tools;
  server?.checkNoEventsLost();
  const closing = server?.reset();

  // A replayed sample is judged beside its siblings, and reported alone.
  const only = plan ? undefined : options.sample;
  const traces = followed.traces.filter(({ sample }) => only === undefined || sample === only);
  const tracesByTool = groupBy(traces, (trace) => trace.tool);
  const relisted = listingChanges(relistings, targets);
  const tools = checked.map((target) => {
    const { name } = target.listed;
    const mode = modes?.ofTool(name) ?? "skipped";
    const known = { mode, stack: server?.stackOf(name), dynamicDefaults: relisted.dynamicDefaults.get(name) };
    const own = [...(tracesByTool.get(name) ?? []), ...repeats.filter(({ tool }) => tool === name)];
    return describeTool(target, { ...known, ...uses.get(name) }, own);
  });
  const coverage = tools.flatMap(({ tool }) => {
    const own = plan ? [] : (tracesByTool.get(tool.name) ?? []);
    const direct = own.filter(({ via }) => via === DIRECT);
    return [...(sending && !plan ? serverCoverage(tool, direct) : []), ...layerCoverage(own)];
  });

  const layers = [...observed.layers, ...(server ? [server.layer()] : [])];
  const agreed = sends ? contract?.summary : undefined;
  const judged = judge(tools, { traces: followed.traces, only, layers, profiles, contract: agreed });
  const caveats = groupBy(
    [selection, sampled, modes, server, observed, relisted, { caveats: coverage }, judged].flatMap(
      (step) => step?.caveats ?? [],
    ),
    (caveat) => caveat.tool,
  );
  const run: Run = {
    formatVersion: FORMAT_VERSION,
    kind,
    argproof: VERSION,
    date: new Date().toISOString(),
    source: { ...resolved.source, ...server?.first.client.serverInfo },
    layers,
    tools: tools.map(({ tool }) => ({ ...tool, ...noticesOf(caveats.get(tool.name)) })),
    traces,
    findings: judged.findings,
    profiles: profiles.length > 0 ? profiles : undefined,
    contract: agreed,
    notices: noticesOf(caveats.get(undefined)).notices,
  };
  await closing;
  examination.onUnmasked?.(run);

  const mask = (unmasked: Run) => maskRun(unmasked, resolved.secrets, contract?.tools);
  const finish = async (judgedRun: Run) => {
    if (!server || judgedRun.findings.length === 0) return withWording(mask(judgedRun));
    const { withLocations } = await import("../locations/locate.js");
    const seen = { proofs: server.first.proofs, observations: observed.atServer, cwd: options.cwd ?? "" };
    const findings = withLocations(judgedRun.findings, { tools: judgedRun.tools, ...seen });
    return withWording(mask({ ...judgedRun, findings }));
  };
  if (!contract || !sends || plan) return finish(run);
  const { applyContract } = await import("../acceptance/apply-contract.js");
  const leavesLayerOut = contract.summary.through.some((name) => !layers.some(({ id }) => id === name));
  const partial = Boolean(options.samples ?? options.sample) || !isAll || leavesLayerOut;
  const updateBaseline = options.updateBaseline ?? false;
  return finish(applyContract(run, contract, { updateBaseline, partial, mask }));
}

async function selectTools({ resolved, options }: Examination, server?: Server, given?: Sample[]) {
  const { contract } = resolved;
  const listed = server?.first.listing.tools ?? resolved.tools ?? [];
  const names = listed.map(({ name }) => name);
  if (names.length === 0) throw new InputError("There are no tools to check: the list is empty.");
  if (contract) {
    const { checkFieldsExist, checkToolsExist } = await import("../contract/read.js");
    checkToolsExist(contract, names);
    checkFieldsExist(contract, listed);
  }
  const isSelected = toolSelector(names, given && [...given, ...(contract?.samples ?? [])], options);
  const skipped = new Set(skippedTools(names, options));
  const selected = listed.filter(({ name }) => isSelected(name) && !skipped.has(name)).map(targetOf);
  if (selected.length === 0) throw new InputError("--skip-tool leaves no tool to check.");
  const caveats: Caveat[] =
    skipped.size > 0 ? [{ notice: notice("tools-skipped", { tools: [...skipped].join(", ") }) }] : [];
  return { selected, caveats, isAll: selected.length === listed.length };
}

/** The samples, and the tools that are left: one where one sample is wanted, and none with a schema that is too slow. */
function sampleTools({ resolved: { contract }, options }: Examination, selected: Target[], given?: Sample[]) {
  const written = groupBy([...(given ?? []), ...(contract?.samples ?? [])], (sample) => sample.tool);
  const made = makeSamples(
    [...byName(selected)].map(([tool, { reference }]) => ({
      tool,
      reference,
      written: written.get(tool) ?? [],
      generates: given === undefined,
      example: getOwn(contract?.tools, tool)?.example,
    })),
  );
  const all = [...made.values()].flatMap((each) => each.samples);
  const only = options.sample && toolOfSample(options.sample, all);
  return {
    targets: selected
      .filter(({ listed }) => !only || listed.name === only)
      .map((target) =>
        made.get(target.listed.name)?.isTooSlow ? { ...target, reference: undefined } : target,
      ),
    samples: only ? all.filter(({ tool }) => tool === only) : all,
    caveats: [...made.values()].flatMap((each) => each.caveats),
  };
}
