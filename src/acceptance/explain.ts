// What should have happened and what did, in sentences. It reads a masked run, so any report may use it.
import { canCheckOut } from "../contract/actions.js";
import { getOwn } from "../json/value.js";
import {
  type AcceptanceRow,
  type ContractCase,
  DIRECT,
  type Finding,
  type Run,
  type Trace,
} from "../run/types.js";
import { explanations as en } from "../wording/en/acceptance.js";
import { explanations as ko } from "../wording/ko/acceptance.js";
import type { Language } from "../wording/types.js";
import { ruleText } from "../wording/wording.js";
import { ROW_RULES, showsOnlyRequests } from "./rows/indexed-run.js";

export interface Explanation {
  trace?: Trace;
  expected: string;
  observed: string;
}

const WORDS = { en, ko };
const MOST_ACTIONS = 3;

const caseOf = ({ contract }: Run, { sample, origin }: Trace) =>
  origin === "case" ? contract?.cases.find((each) => each.sample === sample) : undefined;

/** A handler that refuses has still been entered, so its trace's outcome is `handled`. */
export function isRefusal(run: Run, trace: Trace): boolean {
  if (trace.outcome === "refused") return true;
  const agreed = caseOf(run, trace);
  const hasFailed = trace.reply === "isError" || trace.reply === "rpc-error";
  return (
    agreed?.expect === "refused" && agreed.result === "passed" && hasFailed && trace.outcome !== "rejected"
  );
}

export function explainCase(run: Run, agreed: ContractCase, language: Language): Explanation {
  const trace = run.traces.find(({ sample, via }) => sample === agreed.sample && via === DIRECT);
  const words = WORDS[language];
  const faults = faultsOf(run.findings, agreed.sample, ["contract-broken"], language);
  const seen = trace ? seenText(run, trace, language) : words.outcome.skipped;
  return { trace, expected: words.agreed(agreed), observed: [seen, ...faults].join(" ") };
}

/** Undefined for a row that did not fail. */
export function explainRow(run: Run, row: AcceptanceRow, language: Language): Explanation | undefined {
  const [sample] = row.samples;
  if (row.status !== "failed" || sample === undefined) return undefined;
  const traces = run.traces.filter((each) => each.sample === sample);
  // A run that argproof 0.1.0 stored has no `via`.
  const layers = row.facts?.via ? [row.facts.via] : (row.facts?.layers?.split(", ") ?? []);
  const trace = traces.find(({ via }) => layers.includes(via)) ?? traces[0];
  if (trace === undefined) return undefined;
  const words = WORDS[language];
  const isAboutLayers = row.boundary === 1 || row.boundary === 6;
  const agreed = isAboutLayers ? undefined : caseOf(run, trace);
  const expected = agreed
    ? words.agreed(agreed)
    : (getOwn(words.rowExpects, row.code) ?? words.rowExpects[row.boundary]);
  const direct = trace.via === DIRECT ? undefined : traces.find(({ via }) => via === DIRECT);
  const onTheWay = run.findings.filter(({ via }) => via === undefined || via === trace.via);
  const observed = [
    words.made(trace.made),
    direct ? words.through(trace.via, trace.sent) : [],
    seenText(run, trace, language),
    direct ? words.directly(seenText(run, direct, language)) : [],
    faultsOf(onTheWay, sample, ROW_RULES[row.boundary], language).slice(0, 1),
  ];
  return { trace, expected, observed: observed.flat().join(" ") };
}

/** In the order of `rules`. */
function faultsOf(
  findings: Finding[],
  sample: string,
  rules: readonly string[],
  language: Language,
): string[] {
  // A finding's sentence speaks of its first sample.
  const own = findings.filter(({ samples }) => samples[0] === sample);
  return rules.flatMap((id) =>
    own.flatMap((finding) => (finding.rule === id && ruleText(id, language)?.message(finding)) || []),
  );
}

function seenText(run: Run, trace: Trace, language: Language): string {
  const words = WORDS[language];
  const { outcome, received, detail } = trace;
  const wasRefused = isRefusal(run, trace);
  const hasEntered = outcome === "handled" && !wasRefused;
  const sentences = [
    hasEntered && received ? words.received(received) : words.outcome[wasRefused ? "refused" : outcome],
    detail && outcome !== "rejected" && words.replied(detail),
    outcome !== "rejected" && actionsText(run, trace, language),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** It says that nothing was done only where all of the call was watched. */
function actionsText(run: Run, trace: Trace, language: Language): string | undefined {
  const words = WORDS[language];
  const actions = (trace.effects ?? []).map(({ target }) => target);
  if (actions.length > 0) return words.acted(actions.slice(0, MOST_ACTIONS), actions.length);
  const tool = run.tools.find(({ name }) => name === trace.tool);
  if (tool === undefined || !canCheckOut([], trace, tool)) return undefined;
  return showsOnlyRequests(run) ? words.noRequest : words.noAction;
}
