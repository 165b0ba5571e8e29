import { groupBy } from "../common/group.js";
import { VERSION } from "../common/version.js";
import type { AuditOptions, RunKind } from "../inputs/options.js";
import { readGivenSamples } from "../inputs/selection.js";
import type { Resolved } from "../inputs/source.js";
import type { Layers } from "../layers/layers.js";
import { maskRun } from "../privacy/mask.js";
import { judge } from "../rules/judge.js";
import { checkProfileNames } from "../rules/schema/profiles.js";
import { noticesOf } from "../run/caveats.js";
import { FORMAT_VERSION, type Run } from "../run/types.js";
import type { Server } from "../server/server.js";
import { withWording } from "../wording/english-run.js";
import { sampleTools, selectTools } from "./choose.js";
import { gather } from "./gather.js";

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
  const contract = kind === "lint" ? undefined : resolved.contract;
  const profiles = [...new Set(options.profile)];
  checkProfileNames(profiles);
  const given = kind === "lint" ? undefined : readGivenSamples(options);
  // Loaded now, while the server starts.
  const locator = examination.starting && import("../locations/locate.js");
  const server = await examination.starting;

  const listed = server?.first.listing.tools ?? resolved.tools ?? [];
  const selection = await selectTools(examination, listed, given);
  const sampled = kind === "lint" ? undefined : sampleTools(examination, selection.selected, given);
  const checked = sampled?.targets ?? selection.selected;
  const gathered = await gather({ checked, samples: sampled?.samples, server, through, options });
  const closing = server?.reset();

  const { tools, traces, only, layers } = gathered;
  const judged = judge(tools, { traces, only, layers, profiles, contract: contract?.summary });
  const caveats = groupBy(
    [selection, sampled, gathered, judged].flatMap((step) => step?.caveats ?? []),
    (caveat) => caveat.tool,
  );
  let run: Run = {
    formatVersion: FORMAT_VERSION,
    kind,
    argproof: VERSION,
    date: new Date().toISOString(),
    source: { ...resolved.source, ...server?.first.client.serverInfo },
    layers,
    tools: tools.map(({ tool }) => ({ ...tool, ...noticesOf(caveats.get(tool.name)) })),
    traces: gathered.shown,
    findings: judged.findings,
    profiles: profiles.length > 0 ? profiles : undefined,
    contract: contract?.summary,
    notices: noticesOf(caveats.get(undefined)).notices,
  };
  examination.onUnmasked?.(run);

  const mask = (unmasked: Run) => maskRun(unmasked, resolved.secrets, resolved.contract?.tools);
  if (contract && !options.plan) {
    await closing;
    const { applyContract } = await import("../acceptance/apply-contract.js");
    const leavesLayerOut = contract.summary.through.some((name) => !layers.some(({ id }) => id === name));
    const partial = Boolean(options.samples ?? options.sample) || !selection.isAll || leavesLayerOut;
    run = applyContract(run, contract, { updateBaseline: options.updateBaseline ?? false, partial, mask });
  }
  if (server && locator && run.findings.length > 0) {
    const { withLocations } = await locator;
    const seen = { proofs: server.first.proofs, observations: gathered.acting, cwd: options.cwd ?? "" };
    run = { ...run, findings: withLocations(run.findings, { tools: run.tools, ...seen }) };
  }
  // A server may tell of further secrets as it ends.
  await closing;
  return withWording(mask(run));
}
