// Checks a judged run against its contract and baseline.

import { groupBy } from "../common/group.js";
import { type Baseline, baselineOf, type RecordedTrace, updatedBaseline } from "../contract/baseline.js";
import { baselinePath, updateBaselineFile } from "../contract/baseline-file.js";
import type { Contract } from "../contract/read.js";
import { getOwn, sameValue } from "../json/value.js";
import { layerMoves } from "../layers/moves.js";
import { baselineChanged, changesIn, pairedTraces } from "../rules/contract/baseline-changed.js";
import { datePassed, layersMoved, toolsChanged } from "../rules/contract/review-due.js";
import { bySeverity, findingsFrom } from "../rules/findings.js";
import { findingMatcher } from "../run/finding-pattern.js";
import { type ContractSummary, DIRECT, type Finding, type Notice, type Run } from "../run/types.js";
import { usesUnseen } from "../trace/outgoing.js";
import { notice } from "../wording/notice.js";
import { casesWithResults } from "./case-results.js";
import { IndexedRun } from "./rows/indexed-run.js";
import { acceptanceTable } from "./rows/table.js";
import { STALE, staleEntries } from "./stale-accept.js";

interface ContractOptions {
  updateBaseline: boolean;
  /** `--tool`, `--samples` or a replay left samples out. */
  partial: boolean;
  /** A baseline is stored masked, so it is compared with a masked copy of the run. */
  mask(run: Run): Run;
}

type ContractRun = Run & { contract: ContractSummary };

/** Takes and returns a run with its true values. */
export function applyContract(judged: Run, contract: Contract, options: ContractOptions): Run {
  const run = { ...judged, contract: judged.contract ?? contract.summary };
  if (run.kind !== "audit") return { ...run, findings: withAccepted(run.findings, run.contract) };
  const { findings, notices } = checkBaseline(run, contract, options);
  if (options.partial) notices.push(notice("contract-narrowed"));
  return withAcceptance({
    ...run,
    findings: run.findings.concat(findings, datePassed(run.contract, run.date)),
    notices: [...(run.notices ?? []), ...notices],
  });
}

/** Applies `accept` and draws the acceptance table, from nothing but the run. */
export function withAcceptance(run: ContractRun): Run {
  const current = run.findings.filter((finding) => finding.variant !== STALE);
  const stale = staleEntries(run, run.contract, current);
  const findings = bySeverity(withAccepted(current, run.contract).concat(stale));
  const indexed = new IndexedRun({ ...run, findings });
  const contract = { ...run.contract, cases: casesWithResults(indexed) };
  return { ...run, findings, contract, acceptance: acceptanceTable(indexed) };
}

function checkBaseline(judged: Run, contract: Contract, { updateBaseline, partial, mask }: ContractOptions) {
  const file = baselinePath(contract.summary.file);
  const old = contract.baseline();
  const onlyNotice = (code: `baseline-${"absent" | "written" | "not-written"}`) => ({
    findings: [],
    notices: [notice(code, { file })],
  });
  if (!old && !updateBaseline) return onlyNotice("baseline-absent");
  const run = mask(judged) as ContractRun;
  if (old && !updateBaseline) return compare(old, run, contract.folder, partial);
  if (run.traces.every((trace) => trace.outcome === "skipped")) return onlyNotice("baseline-not-written");
  const fresh = baselineOf(run, contract.folder);
  updateBaselineFile(file, (latest) => (latest ? updatedBaseline(latest, fresh, run, partial) : fresh));
  return onlyNotice("baseline-written");
}

function compare(old: Baseline, run: ContractRun, folder: string, partial: boolean) {
  const now = baselineOf(run, folder);
  const moves = layerMoves(old.layers, now.layers).filter(({ kind }) => !(partial && kind === "removed"));
  const bySample = groupBy(run.traces, (trace) => trace.sample);
  const traceOf = ({ sample, via = DIRECT }: RecordedTrace) =>
    bySample.get(sample)?.find((trace) => trace.via === via);
  let [unrecorded, unseenUses, newUses] = [0, 0, 0];
  const changed = Object.entries(now.tools).flatMap(([name, tool]) => {
    const recorded = getOwn(old.tools, name);
    const pairs = pairedTraces(recorded, tool);
    for (const { before, after } of pairs) {
      if (before === undefined) unrecorded++;
      else if (before.outcome === after.outcome) {
        unseenUses += usesUnseen(before, after);
        newUses += usesUnseen(after, before);
      }
    }
    const schemaChanged = !sameValue(recorded?.inputSchema, tool.inputSchema);
    return findingsFrom(baselineChanged, name, changesIn(pairs, { schemaChanged, moves, traceOf }));
  });
  const counts = [
    ["baseline-lacks", unrecorded],
    ["baseline-lacks-uses", newUses],
    ["uses-not-compared", unseenUses],
  ] as const;
  const notices = counts.flatMap(([code, count]): Notice[] =>
    count > 0 ? [notice(code, { count: String(count) })] : [],
  );
  return {
    findings: changed.concat(layersMoved(moves, run.contract), toolsChanged(old, now, partial)),
    notices,
  };
}

function withAccepted(findings: Finding[], { accept }: ContractSummary): Finding[] {
  const entries = accept.map((entry) => ({ ...entry, matches: findingMatcher(entry) }));
  return findings.map((finding) => {
    const entry = entries.find(({ matches }) => matches(finding));
    return entry ? { ...finding, accepted: entry.reason } : finding;
  });
}
