// Rows 1 and 6: what happens on the way to the server.
import { policyFor } from "../../contract/policy.js";
import type { Trace } from "../../run/types.js";
import { behaviourDifference, behavioursIn, isCorrection } from "../../trace/behaviour.js";
import {
  failed,
  type IndexedRun,
  isSeenInside,
  notChecked,
  passed,
  type RowResult,
  unseen,
} from "./indexed-run.js";

const CHANGE_RULES = [
  ...["contract-broken", "invalid-replaced", "meaning-changed", "value-converted", "valid-changed"],
  ...["key-dropped", "default-differs", "default-hidden"],
];
const SWAP_RULES = ["layers-disagree", "rejection-overwritten", "contract-broken"];

const layersOf = (traces: Trace[]) => ({ layers: [...new Set(traces.map((trace) => trace.via))].join(", ") });

const correctedOnTheWay = ({ via, changes }: Trace) =>
  changes.some((each) => each.layer === via && isCorrection(each));

export function madeAndSent(indexed: IndexedRun): RowResult {
  const { hosts, contract } = indexed;
  const sent = indexed.swapped.filter((trace) => hosts.includes(trace.via) && trace.sent !== undefined);
  const isAgreed = (trace: Trace) =>
    !indexed.hasUnaccepted(trace, CHANGE_RULES) &&
    (policyFor(contract, trace.tool) !== undefined || indexed.hasAccepted(trace));
  const changed = sent.filter(correctedOnTheWay);
  const unagreed = changed.filter((trace) => !isAgreed(trace));
  if (unagreed.length > 0) return failed("sent-unagreed", unagreed, layersOf(unagreed));
  const rounds = sent.some(({ via, changes }) =>
    changes.some((each) => each.layer === via && !isCorrection(each)),
  );
  const code = changed.length > 0 ? "sent-agreed" : rounds ? "sent-rounded" : "sent-as-made";
  return untriedHosts(hosts, sent) ?? passed(code, sent, layersOf(sent));
}

export function hostSwap(indexed: IndexedRun): RowResult {
  const direct = new Map(indexed.direct.map((trace) => [trace.sample, trace]));
  const behaviourOf = behavioursIn(indexed.run);
  const differing: Trace[] = [];
  const notSeen: Trace[] = [];
  let accepted = 0;
  for (const trace of indexed.swapped) {
    const twin = direct.get(trace.sample) as Trace;
    // A host that throws on a sample stops it as surely as one that rejects it.
    const wasStopped = trace.outcome === "error" && trace.sent === undefined;
    const swapped: Trace = wasStopped ? { ...trace, outcome: "rejected" } : trace;
    const haveVerdicts = swapped.outcome !== "error" && twin.outcome !== "error";
    const differs = haveVerdicts && behaviourDifference(behaviourOf(swapped), behaviourOf(twin));
    if (differs || (trace.outcome === "handled" && correctedOnTheWay(trace))) {
      if (indexed.hasAccepted(trace, SWAP_RULES)) accepted++;
      else differing.push(trace);
    } else if (![swapped, twin].every((each) => each.outcome === "refused" || isSeenInside(each)))
      notSeen.push(twin);
  }
  if (differing.length > 0) return failed("swap-differs", differing, layersOf(differing));
  const untried = untriedHosts(indexed.hosts, indexed.swapped);
  if (untried) return untried;
  if (notSeen.length > 0) return unseen(notSeen);
  return passed("swap-same", indexed.swapped, { ...layersOf(indexed.swapped), accepted: String(accepted) });
}

function untriedHosts(hosts: string[], traces: Trace[]): RowResult | undefined {
  if (hosts.length === 0) return notChecked("row-needs-host");
  const silent = hosts.filter((host) => !traces.some((trace) => trace.via === host));
  return silent.length > 0 ? notChecked("row-host-silent", [], { layers: silent.join(", ") }) : undefined;
}
