import { groupBy } from "../../common/group.js";
import { passedValidation } from "../../contract/policy.js";
import {
  type AcceptanceRow,
  type ContractCase,
  type ContractSummary,
  DIRECT,
  type Facts,
  type Finding,
  type Run,
  type Tool,
  type Trace,
} from "../../run/types.js";
import type { NoticeCode, NoticeFacts } from "../../wording/wording.js";

/** What one row found, and the traces that it rests on. */
export interface RowResult {
  status: AcceptanceRow["status"];
  code: NoticeCode;
  traces: Trace[];
  facts?: Facts;
}

/** The table adds the `count` and first `sample` of the traces. */
type RowFacts<Code extends NoticeCode> = Omit<NonNullable<NoticeFacts<Code>[0]>, "count" | "sample">;

const result =
  (status: RowResult["status"]) =>
  <Code extends NoticeCode>(code: Code, traces: Trace[] = [], facts?: RowFacts<Code>) =>
    ({ status, code, traces, facts }) as RowResult;

export const passed = result("passed");
export const failed = result("failed");
export const notChecked = result("not-checked");

/** A run, indexed for the questions that the rows ask of it. */
export class IndexedRun {
  readonly contract: ContractSummary;
  readonly hosts: string[];
  readonly direct: Trace[];
  /** The traces through another layer, less the samples that it can't express. */
  readonly swapped: Trace[];
  readonly #tools: Map<string, Tool>;
  readonly #cases: Map<string, ContractCase>;
  readonly #mentions: Map<string, { finding: Finding }[]>;

  constructor(readonly run: Run & { contract: ContractSummary }) {
    this.contract = run.contract;
    this.hosts = run.layers.filter((layer) => layer.kind === "host").map((layer) => layer.id);
    this.direct = run.traces.filter((trace) => trace.via === DIRECT);
    this.swapped = run.traces.filter((trace) => trace.via !== DIRECT && trace.outcome !== "skipped");
    this.#tools = new Map(run.tools.map((tool) => [tool.name, tool]));
    this.#cases = new Map(run.contract.cases.map((each) => [each.sample, each]));
    const mentions = run.findings.flatMap((finding) =>
      finding.samples.map((sample) => ({ sample, finding })),
    );
    this.#mentions = groupBy(mentions, ({ sample }) => sample);
  }

  toolOf(trace: Trace): Tool {
    return this.#tools.get(trace.tool) as Tool;
  }

  caseOf(trace: Trace): ContractCase | undefined {
    return trace.origin === "case" ? this.#cases.get(trace.sample) : undefined;
  }

  /** Whether one of these rules has a finding on the trace that no `accept` entry covers. */
  hasUnaccepted(trace: Trace, rules: string[]): boolean {
    return this.#findingsOn(trace).some(
      ({ rule, accepted }) => rules.includes(rule) && accepted === undefined,
    );
  }

  hasAccepted(trace: Trace, rules?: string[]): boolean {
    return this.#findingsOn(trace).some(
      ({ rule, accepted }) => accepted !== undefined && (rules?.includes(rule) ?? true),
    );
  }

  /** The variants of the open `contract-broken` findings on the trace. */
  breachesOf(trace: Trace): string[] {
    return this.#findingsOn(trace).flatMap(({ rule, accepted, variant = "" }) =>
      rule === "contract-broken" && accepted === undefined ? variant : [],
    );
  }

  /** The findings on the trace's sample that blame the layer which it went to first. */
  #findingsOn({ sample, via }: Trace): Finding[] {
    const mentions = this.#mentions.get(sample) ?? [];
    return mentions.flatMap(({ finding }) => ((finding.layer ?? DIRECT) === via ? finding : []));
  }
}

/** Whether it is known what the server did with the arguments, and not only how it answered. */
export function isSeenInside(trace: Trace): boolean {
  const { outcome, received, attested } = trace;
  if (outcome === "handled") return received !== undefined || attested === true;
  return outcome === "rejected" || (outcome === "refused" && passedValidation(trace));
}

/** Not checked, with the likeliest remedy. */
export function unseen(traces: Trace[]): RowResult {
  const unsent = traces.filter((trace) => trace.outcome === "skipped");
  return unsent.length > 0 ? notChecked("row-unsent", unsent) : notChecked("row-unseen", traces);
}
