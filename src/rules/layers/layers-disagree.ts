import { type Difference, differences } from "../../json/changes.js";
import { stringifyExact } from "../../json/text.js";
import { DIRECT, type Trace } from "../../run/types.js";
import { behaviourOf, isCorrection } from "../../trace/behaviour.js";
import type { HitOf, Rule, Subject } from "../rule.js";
import { undoRenames } from "../trace/renames.js";
import { reachedServer } from "../trace/seen.js";
import {
  comparedSamples,
  faultyPaths,
  layerOf,
  overlaps,
  ownCorrections,
  passedOn,
  repairsIn,
} from "./verdicts.js";

export const layersDisagree: Rule<"layers-disagree"> = {
  id: "layers-disagree",
  severity: "warning",
  *check(subject) {
    for (const [first, ...others] of comparedSamples(subject)) {
      for (const other of others) {
        const [firstPassed, otherPassed] = [first.outcome === "handled", other.outcome === "handled"];
        if (firstPassed && otherPassed) yield* onArguments(first, other, subject);
        else if (firstPassed) yield onVerdict(first, other, subject);
        else if (otherPassed) yield onVerdict(other, first, subject);
      }
    }
  },
};

/** The hit names the layer that did something: the one that changed the sample, or else the one that stopped it. */
function onVerdict(passed: Trace, stopped: Trace, subject: Subject): HitOf<"layers-disagree"> {
  const corrections = ownCorrections(passed);
  const repair = repairsIn(passed, subject).find((change) => change.layer === passed.via);
  const blamesPasser = stopped.via === DIRECT || repair !== undefined;
  const [trace, other] = blamesPasser ? [passed, stopped] : [stopped, passed];
  const hit: HitOf<"layers-disagree"> = {
    trace,
    layer: trace.via,
    path: repair?.path ?? faultyPaths(trace, subject)[0] ?? trace.path ?? corrections[0]?.path,
    variant: blamesPasser ? "passes" : "stops",
    facts: { other: layerOf(other) },
  };
  if (repair !== undefined) return hit;
  // Neither of these is wrong: checking is the server's duty, and `format` need not be asserted.
  if (passed.valid === false && !reachedServer(passed))
    return { ...hit, severity: "note", variant: "checks" };
  if (passed.formatValid === false) return { ...hit, severity: "note", variant: "format" };
  const wasRounded = ![...passed.changes, ...stopped.changes].every(isCorrection);
  return wasRounded ? { ...hit, severity: "note" } : hit;
}

function* onArguments(a: Trace, b: Trace, subject: Subject): Iterable<HitOf<"layers-disagree">> {
  const { tool } = subject;
  // `valid-changed` reports a host's rename, as one finding.
  const renamed = undoRenames(subject).renames.flatMap(({ change, to }) =>
    [a.via, b.via].includes(change.layer) ? [change.path, to] : [],
  );
  const bothSeen = a.evidence === "handler" && b.evidence === "handler";
  const final = (trace: Trace) => (bothSeen ? (behaviourOf(trace, tool).received ?? {}) : passedOn(trace));
  const touches = (trace: Trace, path: string) =>
    trace.changes.some((change) => change.layer === trace.via && overlaps(change.path, path));
  for (const difference of differences(final(a), final(b))) {
    const { path, before, after } = difference;
    if (renamed.includes(path)) continue;
    if (touches(b, path)) yield argumentsHit(b, a, difference);
    else if (touches(a, path)) yield argumentsHit(a, b, { ...difference, before: after, after: before });
    // The server makes a fresh value for each call, such as an id, so neither layer is at fault.
    else if (difference.kind !== "replaced") yield argumentsHit(b, a, difference);
  }
}

/** `after` is the value through `trace`, and `before` the one through `other`. */
function argumentsHit(
  trace: Trace,
  other: Trace,
  { path, kind, before, after }: Difference,
): HitOf<"layers-disagree"> {
  const [value, expected] = [after, before].map((each) => (each === undefined ? each : stringifyExact(each)));
  const hit: HitOf<"layers-disagree"> = {
    trace,
    layer: trace.via,
    path,
    facts: { other: layerOf(other), value, expected },
  };
  if (kind === "rounded") return { ...hit, severity: "note", variant: "rounds" };
  return { ...hit, variant: before === undefined ? "fills" : after === undefined ? "drops" : "changes" };
}
