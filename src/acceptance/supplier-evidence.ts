// Joins a supplier's evidence log to a run that saw only the server's replies.

import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group.js";
import { readEvidence } from "../contract/evidence-log.js";
import { covers, isVariationMasked, wasCorrected } from "../contract/policy.js";
import { Corrector } from "../policy/correct.js";
import { withMaskedPaths } from "../privacy/masked-paths.js";
import { contractBroken } from "../rules/contract/contract-broken.js";
import { bySeverity } from "../rules/findings.js";
import { judge } from "../rules/judge.js";
import { type Change, type Finding, type Run, SERVER_LAYER, type Step, type Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { prepareSchema } from "../schema/prepare.js";
import type { EvidenceRecord } from "../tool/evidence-record.js";
import { withWording } from "../wording/english-run.js";
import { notice } from "../wording/notice.js";
import { withAcceptance } from "./apply-contract.js";

export function joinEvidence(stored: Run, path: string): Run {
  const run = withMaskedPaths(stored);
  const logged = groupBy(readEvidence(path), (record) => `${record.tool}\n${record.id}`);
  const recordsOf = (trace: Trace) => logged.get(`${trace.tool}\n${trace.sample}`) ?? [];
  if (!run.traces.some((trace) => recordsOf(trace).length > 0)) {
    throw new InputError(
      `${path} has no record of any sample of this run. Is it the log of the audited server?`,
    );
  }

  const replied = run.traces.filter(isReplyOnly);
  // Traces that put the same call on the wire share it, under the first one's id. A layer's come after the direct ones.
  const calls = groupBy(replied, (trace) =>
    JSON.stringify([
      trace.tool,
      trace.origin,
      trace.principal,
      trace.sent,
      isVariationMasked(trace) && trace.sample,
    ]),
  );
  const filledEarly = earlyFills(run);
  const attested = new Map<Trace, Trace>();
  const contradicted: Trace[] = [];
  for (const sameId of groupBy(calls.values(), ([first]) => first.sample).values()) {
    // A log may contain earlier audits too.
    const records = recordsOf(sameId[0][0]).slice(-sameId.length);
    if (records.length < sameId.length) continue;
    for (const [index, record] of records.entries()) {
      for (const trace of sameId[index] ?? []) {
        if (trace.reply === "success" && record.verdict !== "handled") contradicted.push(trace);
        else attested.set(trace, attest(trace, record, filledEarly(trace, record)));
      }
    }
  }

  const missing = replied.length - attested.size - contradicted.length;
  const notices = [
    ...(run.notices ?? []),
    notice("evidence-joined", { file: path, joined: String(attested.size), missing: String(missing) }),
    ...(contradicted[0]
      ? [
          notice("evidence-contradicted", {
            count: String(contradicted.length),
            sample: contradicted[0].sample,
          }),
        ]
      : []),
  ];
  const joined = { ...run, notices, traces: run.traces.map((trace) => attested.get(trace) ?? trace) };
  const { contract } = run;
  if (contract === undefined || run.acceptance === undefined) return withWording(joined);
  return withWording(
    withAcceptance({ ...joined, contract, findings: rejudged(joined, [...attested.values()]) }),
  );
}

/** What argproof saw for itself is never replaced, and a call that got no reply may not have reached the tool. */
function isReplyOnly({ evidence, reply, attested }: Trace): boolean {
  return evidence === "response" && reply !== undefined && !attested;
}

/** The defaults that a tool's published policy fills, and that its log doesn't list: the library found them there. */
function earlyFills({ tools }: Run): (trace: Trace, record: EvidenceRecord) => Change[] {
  const correctors = new Map(
    tools.flatMap(({ name, policy, inputSchema }) => {
      const shapes = policy && prepareSchema(inputSchema).reference?.shapes;
      return policy && shapes ? [[name, new Corrector(policy, shapes)] as const] : [];
    }),
  );
  return ({ tool, sent }, { verdict, changes }) => {
    const due = verdict === "handled" ? (correctors.get(tool)?.correct(sentValue(sent)).changes ?? []) : [];
    return due
      .filter(({ cause, path }) => cause === "onMissing" && !changes.some((each) => covers(each.path, path)))
      .map(({ path }) => ({ path, kind: "filled", layer: SERVER_LAYER, stage: "before-sdk" }));
  };
}

function attest(trace: Trace, { verdict, reason, changes, issues }: EvidenceRecord, early: Change[]): Trace {
  const step = (stage: Step["stage"], passed?: boolean): Step => ({
    layer: SERVER_LAYER,
    stage,
    verdict: passed === undefined ? undefined : passed ? "passed" : "failed",
  });
  const steps = [
    ...(changes.length > 0 ? [step("corrected")] : []),
    ...(verdict === "error" ? [] : [step("validated", verdict !== "rejected")]),
    ...(verdict === "refused" || reason === "authorized" ? [step("authorized", verdict === "handled")] : []),
  ];
  return {
    ...trace,
    outcome: verdict,
    steps: trace.steps.concat(steps),
    changes: trace.changes.concat(
      early,
      changes.map(
        ({ path, kind, cause, types }): Change => ({
          path,
          kind,
          layer: SERVER_LAYER,
          stage: "validator",
          cause,
          types,
        }),
      ),
    ),
    issues:
      issues.length > 0 ? issues.map(({ path, keyword, type }) => ({ path, keyword, type })) : undefined,
    attested: true,
  };
}

/** The run's findings, with those that the attested traces add and without those that they explain. */
function rejudged(run: Run, attested: Trace[]): Finding[] {
  const corrected = new Set(attested.filter(wasCorrected).map((trace) => trace.sample));
  const standing = run.findings.flatMap((finding) => {
    if (finding.rule !== "invalid-succeeded") return finding;
    const samples = finding.samples.filter((sample) => !corrected.has(sample));
    return samples.length > 0 ? { ...finding, samples } : [];
  });
  const keyOf = ({ rule, tool, path, layer, variant, samples }: Finding) =>
    JSON.stringify([rule, tool, path, layer, variant?.startsWith("case-") && samples[0]]);
  const known = new Set(standing.map(keyOf));
  const { layers, contract } = run;
  const tools = run.tools.map((tool) => ({ tool, ...prepareSchema(tool.inputSchema) }));
  const judged = judge(tools, { traces: attested, layers, contract, profiles: [] }).findings;
  // The other rules need values, which a log doesn't have.
  const added = judged.filter((finding) => finding.rule === contractBroken.id);
  return bySeverity(standing.concat(added.filter((finding) => !known.has(keyOf(finding)))));
}
