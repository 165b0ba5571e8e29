import { InputError } from "../common/errors.js";
import { VERSION } from "../common/version.js";
import type { AuditOptions } from "../inputs/options.js";
import type { Resolved } from "../inputs/source.js";
import type { Layers } from "../layers/layers.js";
import { maskRun } from "../privacy/mask.js";
import { judge } from "../rules/judge.js";
import { checkProfileNames } from "../rules/schema/profiles.js";
import { FORMAT_VERSION, type Run } from "../run/types.js";
import type { Sample } from "../samples/types.js";
import type { Server } from "../server/server.js";
import { withWording } from "../wording/english-run.js";
import type { RunKind } from "./audit.js";
import { checkSampleTools, readGivenSamples, startTraces, toolOfSample } from "./samples.js";
import { sendSamples } from "./send.js";
import { matcher, relist, targetOf } from "./tools.js";

/** Samples go one way: through layers and the server into traces, then through rules into a run. */
export async function examine(
  kind: RunKind,
  resolved: Resolved,
  starting: Promise<Server> | undefined,
  through: Layers | undefined,
  options: AuditOptions,
): Promise<Run> {
  const contract = resolved.contract;
  const sends = kind !== "lint";
  const profiles = [...new Set(options.profile)];
  checkProfileNames(profiles);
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
    run.traces = startTraces(callable, { given, contract });
    if (options.sample !== undefined) {
      const name = toolOfSample(options.sample, run.traces);
      targets = callable.filter(({ tool }) => tool.name === name);
      run.traces = run.traces.filter(({ tool }) => tool === name);
    }
    await sendSamples(run, options.sample === undefined ? callable : targets, server, through, options);
  } else if (server) await relist(server.first, targets);
  const closing = server?.reset();

  run.tools = targets.map(({ tool }) => tool);
  run.findings = judge(targets, { ...run, profiles });
  const mask = (each: Run) => maskRun(each, resolved.secrets, contract?.tools);
  await closing;

  if (!contract || !sends || options.plan) return withWording(mask(run));
  const { applyContract } = await import("../acceptance/apply-contract.js");
  const leavesLayerOut = contract.summary.through.some((name) => !run.layers.some(({ id }) => id === name));
  const partial =
    Boolean(options.samples ?? options.sample) || targets.length < listed.length || leavesLayerOut;
  return withWording(
    mask(applyContract(run, contract, { updateBaseline: options.updateBaseline ?? false, partial, mask })),
  );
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
