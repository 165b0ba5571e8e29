// Rows 1 and 6: what happens on the way to the server.
import { groupBy } from "../../common/group.js";
import { policyFor } from "../../contract/policy.js";
import type { Trace } from "../../run/types.js";
import { behaviourDifference, behavioursIn, isCorrection } from "../../trace/behaviour.js";
import {
  failed,
  type IndexedRun,
  isSeenInside,
  notChecked,
  passed,
  ROW_RULES,
  type RowResult,
  unseen,
} from "./indexed-run.js";

const CHANGE_RULES = ROW_RULES[1];
const SWAP_RULES = ROW_RULES[6].filter((rule) => rule !== "baseline-changed");

/** "vercel 33/33, langchain 15/33": for each layer, how many of its traces are among `counted`. */
function tally(counted: Trace[], all: Trace[]): string {
  const byLayer = groupBy(counted, ({ via }) => via);
  const tried = groupBy(all, ({ via }) => via);
  return [...byLayer].map(([via, own]) => `${via} ${own.length}/${tried.get(via)?.length}`).join(", ");
}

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
  return (
    untriedHosts(hosts, sent) ??
    passed(code, sent, { ...layersOf(sent), tally: tally(sent, indexed.swapped) })
  );
}

export function hostSwap(indexed: IndexedRun): RowResult {
  const upgraded = changedByUpgrade(indexed);
  if (upgraded) return upgraded;
  const direct = new Map(indexed.direct.map((trace) => [trace.sample, trace]));
  const behaviourOf = behavioursIn(indexed.run);
  const differing: Trace[] = [];
  const notSeen: Trace[] = [];
  const accepted = new Set<Trace>();
  for (const trace of indexed.swapped) {
    const twin = direct.get(trace.sample) as Trace;
    // A host that throws on a sample stops it as surely as one that rejects it.
    const wasStopped = trace.outcome === "error" && trace.sent === undefined;
    const swapped: Trace = wasStopped ? { ...trace, outcome: "rejected" } : trace;
    const haveVerdicts = swapped.outcome !== "error" && twin.outcome !== "error";
    const differs = haveVerdicts && behaviourDifference(behaviourOf(swapped), behaviourOf(twin));
    if (differs || (trace.outcome === "handled" && correctedOnTheWay(trace))) {
      if (indexed.hasAccepted(trace, SWAP_RULES)) accepted.add(trace);
      else differing.push(trace);
    } else if (![swapped, twin].every((each) => each.outcome === "refused" || isSeenInside(each)))
      notSeen.push(twin);
  }
  if (differing.length > 0) return failed("swap-differs", differing, layersOf(differing));
  const untried = untriedHosts(indexed.hosts, indexed.swapped);
  if (untried) return untried;
  if (notSeen.length > 0) return unseen(notSeen);
  const same = indexed.swapped.filter((trace) => !accepted.has(trace));
  return passed("swap-same", indexed.swapped, {
    ...layersOf(indexed.swapped),
    tally: tally(same, indexed.swapped),
    accepted: String(accepted.size),
  });
}

/** A new version of an SDK or a host is a swap too, and the baseline is what it is compared with. */
function changedByUpgrade(indexed: IndexedRun): RowResult | undefined {
  const movedFor = (trace: Trace) =>
    indexed
      .findingsOn(trace)
      .find(
        ({ rule, accepted, facts }) => rule === "baseline-changed" && accepted === undefined && facts?.moved,
      )?.facts?.moved;
  const changed = indexed.run.traces.filter(movedFor);
  return (
    changed[0] &&
    failed("swap-upgraded", changed, { moved: movedFor(changed[0]) as string, ...layersOf([changed[0]]) })
  );
}

function untriedHosts(hosts: string[], traces: Trace[]): RowResult | undefined {
  if (hosts.length === 0) return notChecked("row-needs-host");
  const silent = hosts.filter((host) => !traces.some((trace) => trace.via === host));
  return silent.length > 0 ? notChecked("row-host-silent", [], { layers: silent.join(", ") }) : undefined;
}
