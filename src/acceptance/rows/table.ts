// The acceptance table is a pure function of the run, so that it can be drawn again when evidence is joined.
import { isUnchecked } from "../../contract/baseline.js";
import type { AcceptanceRow, Boundary, ContractSummary, Facts, Run } from "../../run/types.js";
import { notice } from "../../wording/wording.js";
import { Grounds, type Judgement, notChecked } from "./grounds.js";
import { hostSwap, madeAndSent } from "./hosts.js";
import { permission } from "./permission.js";
import { correction, handlerEntry, validation } from "./server.js";

const ROWS = [madeAndSent, correction, validation, handlerEntry, permission, hostSwap];

export function isNarrowed({ notices = [] }: Run): boolean {
  return notices.some(({ code }) => code === "contract-narrowed");
}

export function acceptanceTable(run: Run & { contract: ContractSummary }): AcceptanceRow[] {
  const grounds = new Grounds(run);
  return ROWS.map((judge, index) => {
    const boundary = (index + 1) as Boundary;
    const { status, code, traces, facts } = covering(judge(grounds), run, judge === permission);
    const samples = [...new Set(traces.map((trace) => trace.sample))];
    const named: Facts =
      samples[0] === undefined ? {} : { count: String(samples.length), sample: samples[0] };
    const waiver = run.contract.waive.find((each) => each.boundary === boundary);
    return {
      boundary,
      status,
      ...notice(code, { ...named, ...facts }),
      samples,
      // A waiver excuses a gap, and never hides what was seen.
      waived: status === "not-checked" ? waiver?.reason : undefined,
      attested: (judge !== madeAndSent && traces.some((trace) => trace.attested)) || undefined,
    };
  });
}

/** A failure stands on one sample, but a pass speaks for every tool. */
function covering(judgement: Judgement, run: Run, restsOnCases: boolean): Judgement {
  if (judgement.status === "failed") return judgement;
  if (isNarrowed(run)) return notChecked("row-narrowed");
  const unchecked = run.tools.filter(isUnchecked);
  if (judgement.status !== "passed" || restsOnCases || unchecked[0] === undefined) return judgement;
  return notChecked("row-tool-unchecked", [], { tools: String(unchecked.length), tool: unchecked[0].name });
}
