import { groupBy } from "../../common/group.js";
import { oncePer } from "../../common/once.js";
import { canCheckOut } from "../../contract/actions.js";
import { type Permission, Permissions } from "../../contract/permission.js";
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
import type { NoticeCode, NoticeFacts } from "../../wording/notice.js";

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

/** By row, the rules whose findings say best why a sample fails it. */
export const ROW_RULES = {
  1: [
    "contract-broken",
    "invalid-replaced",
    "meaning-changed",
    "value-converted",
    "valid-changed",
    "key-dropped",
    "default-differs",
    "default-hidden",
  ],
  2: ["contract-broken", "default-differs", "null-ambiguous"],
  3: [
    "invalid-accepted",
    "invalid-succeeded",
    "invalid-replaced",
    "meaning-changed",
    "server-crashed",
    "no-answer",
    "contract-broken",
  ],
  4: ["contract-broken", "invalid-accepted", "invalid-replaced", "meaning-changed"],
  5: ["contract-broken"],
  6: ["layers-disagree", "rejection-overwritten", "contract-broken", "baseline-changed"],
} as const;

/** A run, indexed for the questions that the rows ask of it. */
export class IndexedRun {
  readonly contract: ContractSummary;
  readonly hosts: string[];
  readonly direct: Trace[];
  /** The traces through another layer, less the samples that it can't express. */
  readonly swapped: Trace[];
  readonly #tools: Map<string, Tool>;
  readonly #directByTool: Map<string, Trace[]>;
  readonly #cases: Map<string, ContractCase>;
  readonly #mentions: Map<string, { finding: Finding }[]>;

  constructor(readonly run: Run & { contract: ContractSummary }) {
    this.contract = run.contract;
    this.hosts = run.layers.filter((layer) => layer.kind === "host").map((layer) => layer.id);
    this.direct = run.traces.filter((trace) => trace.via === DIRECT);
    this.swapped = run.traces.filter((trace) => trace.via !== DIRECT && trace.outcome !== "skipped");
    this.#tools = new Map(run.tools.map((tool) => [tool.name, tool]));
    this.#directByTool = groupBy(this.direct, (trace) => trace.tool);
    this.#cases = new Map(run.contract.cases.map((each) => [each.sample, each]));
    const mentions = run.findings.flatMap((finding) =>
      finding.samples.map((sample) => ({ sample, finding })),
    );
    this.#mentions = groupBy(mentions, ({ sample }) => sample);
  }

  toolOf(trace: Trace): Tool {
    return this.#tools.get(trace.tool) as Tool;
  }

  modeOf(trace: Trace): Tool["mode"] {
    return trace.mode ?? this.toolOf(trace).mode;
  }

  /** The direct traces of its tool. */
  siblingsOf(trace: Trace): Trace[] {
    return this.#directByTool.get(trace.tool) ?? [];
  }

  /** For a case's trace. Each answer reads all of the tool's traces, and is asked for many times. */
  readonly permissionOf = oncePer((trace: Trace): Permission => {
    const permissions = new Permissions(this.toolOf(trace), this.siblingsOf(trace), this.contract.backend);
    return permissions.of(trace, this.caseOf(trace) as ContractCase);
  });

  hasUncheckedOut(trace: Trace): boolean {
    const out = this.caseOf(trace)?.out;
    return out !== undefined && !canCheckOut(out, trace, this.toolOf(trace));
  }

  caseOf(trace: Trace): ContractCase | undefined {
    return trace.origin === "case" ? this.#cases.get(trace.sample) : undefined;
  }

  /** Whether one of these rules has a finding on the trace that no `accept` entry covers. */
  hasUnaccepted(trace: Trace, rules: readonly string[]): boolean {
    return this.findingsOn(trace).some(
      ({ rule, accepted }) => rules.includes(rule) && accepted === undefined,
    );
  }

  hasAccepted(trace: Trace, rules?: readonly string[]): boolean {
    return this.findingsOn(trace).some(
      ({ rule, accepted }) => accepted !== undefined && (rules?.includes(rule) ?? true),
    );
  }

  /** The variants of the open `contract-broken` findings on the trace. */
  breachesOf(trace: Trace): string[] {
    return this.findingsOn(trace).flatMap(({ rule, accepted, variant = "" }) =>
      rule === "contract-broken" && accepted === undefined ? variant : [],
    );
  }

  breaks(trace: Trace, variants: readonly string[]): boolean {
    return this.breachesOf(trace).some((variant) => variants.includes(variant));
  }

  findingsAbout(sample: string): Finding[] {
    return (this.#mentions.get(sample) ?? []).map(({ finding }) => finding);
  }

  /** The findings on the trace's sample that blame the layer which it went to first. */
  findingsOn({ sample, via }: Trace): Finding[] {
    return this.findingsAbout(sample).filter(({ layer = DIRECT }) => layer === via);
  }
}

/** Whether it is known what the server did with the arguments, and not only how it answered. */
export function isSeenInside(trace: Trace): boolean {
  const { outcome, received, attested } = trace;
  if (outcome === "handled") return received !== undefined || attested === true;
  return outcome === "rejected" || (outcome === "refused" && passedValidation(trace));
}

/** The sandbox sees any server's requests, but commands and file writes only in Node and Python. */
export function showsOnlyRequests({ layers }: Run): boolean {
  const versions = layers.find(({ kind }) => kind === "server")?.versions ?? {};
  return !("node" in versions || "python" in versions);
}

/** Not checked, with the likeliest remedy. */
export function unseen(traces: Trace[]): RowResult {
  const unsent = traces.filter((trace) => trace.outcome === "skipped");
  return unsent.length > 0 ? notChecked("row-unsent", unsent) : notChecked("row-unseen", traces);
}
