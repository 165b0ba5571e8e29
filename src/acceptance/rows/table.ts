// The acceptance table is a pure function of the run, so that it can be drawn again when evidence is joined.
import { isUnchecked } from "../../contract/baseline.js";
import { type AcceptanceRow, type Boundary, DIRECT, type Facts, type Run } from "../../run/types.js";
import { correction } from "./correction.js";
import { hostSwap, madeAndSent } from "./hosts.js";
import { type IndexedRun, notChecked, type RowResult } from "./indexed-run.js";
import { permission } from "./permission.js";
import { withLiveFlags } from "./remote.js";
import { handlerEntry, validation } from "./server.js";

const ROWS = [madeAndSent, correction, validation, handlerEntry, permission, hostSwap];

export function isNarrowed({ notices = [] }: Run): boolean {
  return notices.some(({ code }) => code === "contract-narrowed");
}

export function acceptanceTable(indexed: IndexedRun): AcceptanceRow[] {
  const { run } = indexed;
  const explained = new Set(run.findings.map(({ samples }) => samples[0]));
  return ROWS.map((judge, index) => {
    const boundary = (index + 1) as Boundary;
    const result = withCoverage(judge(indexed), run, judge === permission);
    const { status, code, traces, facts } = withLiveFlags(result, boundary, run);
    const samples = [...new Set(traces.map((trace) => trace.sample))];
    // A failed row opens on a sample that some finding explains.
    if (status === "failed") samples.sort((a, b) => Number(explained.has(b)) - Number(explained.has(a)));
    const named: Facts =
      samples[0] === undefined ? {} : { count: String(samples.length), sample: samples[0] };
    // The sample may have gone several ways, and failed by only one.
    const via = status === "failed" ? traces.find(({ sample }) => sample === samples[0])?.via : undefined;
    if (via !== undefined && via !== DIRECT) named.via = via;
    const waiver = run.contract.waive.find((each) => each.boundary === boundary);
    return {
      boundary,
      status,
      code,
      facts: { ...named, ...facts },
      samples,
      // A waiver excuses a gap, and never hides what was seen.
      waived: status === "not-checked" ? waiver?.reason : undefined,
      attested: (judge !== madeAndSent && traces.some((trace) => trace.attested)) || undefined,
    };
  });
}

/** One sample is enough to fail a row, but it passes only if every tool was checked. */
function withCoverage(result: RowResult, run: Run, restsOnCases: boolean): RowResult {
  if (result.status === "failed") return result;
  if (isNarrowed(run)) return notChecked("row-narrowed");
  const unchecked = uncheckedNames(run);
  if (result.status !== "passed" || restsOnCases || unchecked[0] === undefined) return result;
  return notChecked("row-tool-unchecked", [], { tools: String(unchecked.length), tool: unchecked[0] });
}

/** A tool that was added during the audit is in no list of tools, and only a notice names it. */
function uncheckedNames({ tools, notices = [] }: Run): string[] {
  const added = notices.flatMap(
    ({ code, facts }) => (code === "tools-added" && facts?.tools?.split(", ")) || [],
  );
  return [...new Set([...tools.filter(isUnchecked).map(({ name }) => name), ...added])];
}
