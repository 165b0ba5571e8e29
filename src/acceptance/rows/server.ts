// Rows 2 to 4: what happens between the wire and the handler.
import { passedValidation, policyFor } from "../../contract/policy.js";
import { sameValue } from "../../json/value.js";
import { NOT_REJECTED } from "../../rules/contract/contract-broken.js";
import { SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import type { Scenario } from "../../samples/scenarios.js";
import { isCorrection } from "../../trace/behaviour.js";
import {
  failed,
  type IndexedRun,
  isSeenInside,
  notChecked,
  passed,
  type RowResult,
  unseen,
} from "./indexed-run.js";
import { rejectedByReply } from "./remote.js";

const ABSENCES: (string | undefined)[] = ["missing", "null", "empty"] satisfies Scenario[];
const KEYS_TO_DECIDE = ["onMissing", "onNull", "onEmptyString"] as const;

const FAILS_TO_REJECT = [
  ...["invalid-accepted", "invalid-succeeded", "invalid-replaced", "meaning-changed"],
  ...["server-crashed", "no-answer"],
];
const CORRECTS_UNASKED = ["value-converted", "key-dropped"];

export function correction(indexed: IndexedRun): RowResult {
  const { contract, run, direct, swapped } = indexed;
  const receives = (trace: Trace) => indexed.caseOf(trace)?.receive !== undefined;
  const isAboutCorrecting = (trace: Trace, variant: string) => {
    if (trace.origin === "case") return variant === "case-value" || variant === "wrong-layer";
    const wasCorrected = trace.changes.some((change) => change.kind !== "filled" && isCorrection(change));
    return variant !== NOT_REJECTED || ABSENCES.includes(trace.scenario) || wasCorrected;
  };
  const broken = direct
    .concat(swapped)
    .filter((trace) => indexed.breachesOf(trace).some((variant) => isAboutCorrecting(trace, variant)));
  if (broken.length > 0) return failed("correction-broken", broken);

  const policies = run.tools.map((tool) => policyFor(contract, tool.name));
  const undecided = KEYS_TO_DECIDE.filter((key) => policies.some((policy) => policy?.[key] === undefined));
  if (undecided.length > 0) return notChecked("correction-undecided", [], { keys: undecided.join(", ") });

  const { correctedBy = SERVER_LAYER } = contract;
  const correcting = correctedBy === SERVER_LAYER ? direct : swapped.filter(({ via }) => via === correctedBy);
  const tried = correcting.filter((trace) => ABSENCES.includes(trace.scenario) || receives(trace));
  const notSeen = tried.filter((trace) => !isSeenInside(trace));
  if (notSeen.length > 0) return unseen(notSeen);
  if (tried.length === 0) return notChecked("row-no-samples");
  const byPathOnly = tried.some((trace) => trace.attested && receives(trace));
  const layers = new Set(
    tried.flatMap((trace) => trace.changes.filter(isCorrection).map(({ layer }) => layer)),
  );
  return passed(byPathOnly ? "correction-attested" : "correction-agreed", tried, {
    layers: [...layers].join(", "),
  });
}

export function validation(indexed: IndexedRun): RowResult {
  const expects = (trace: Trace) => indexed.caseOf(trace)?.expect;
  const isBad = (trace: Trace) => trace.valid === false || expects(trace) === "rejected";
  const gotThrough = indexed.direct.filter(
    (trace) =>
      (isBad(trace) && indexed.hasUnaccepted(trace, FAILS_TO_REJECT)) ||
      (passedValidation(trace) && indexed.breachesOf(trace).includes(NOT_REJECTED)) ||
      breaksCase(indexed, trace, "rejected"),
  );
  if (gotThrough.length > 0) return failed("validation-broken", gotThrough);
  const tooStrict = indexed.direct.filter(
    (trace) => trace.outcome === "rejected" && breaksCase(indexed, trace, "handled"),
  );
  if (tooStrict.length > 0) return failed("validation-too-strict", tooStrict);

  const bad = indexed.direct.filter(isBad);
  const byReply = rejectedByReply(indexed);
  const notSeen = bad.filter(
    (trace) => !isSeenInside(trace) && !indexed.hasAccepted(trace) && !byReply.has(trace),
  );
  if (notSeen.length > 0) return unseen(notSeen);
  const unagreed = bad.filter(
    (trace) => trace.outcome !== "rejected" && indexed.hasUnaccepted(trace, CORRECTS_UNASKED),
  );
  if (unagreed.length > 0) return notChecked("validation-undecided", unagreed);
  const rejected = bad.filter((trace) => trace.outcome === "rejected" || byReply.has(trace)).length;
  if (rejected === 0) return notChecked("row-no-samples");
  return passed(
    bad.some((trace) => byReply.has(trace)) ? "validation-by-replies" : "validation-rejects",
    bad,
    {
      rejected: String(rejected),
      agreed: String(bad.length - rejected),
    },
  );
}

export function handlerEntry(indexed: IndexedRun): RowResult {
  const hasEntered = (trace: Trace) =>
    trace.outcome === "handled" && (trace.evidence === "handler" || trace.attested);
  const validated = (trace: Trace) => trace.steps.findLast((step) => step.stage === "validated");
  const entered = indexed.direct.filter(hasEntered);
  const invalid = entered.filter(
    (trace) =>
      validated(trace)?.verdict === "failed" ||
      indexed.hasUnaccepted(trace, ["invalid-accepted"]) ||
      breaksCase(indexed, trace, "rejected"),
  );
  if (invalid.length > 0) return failed("entry-invalid", invalid);
  const altered = entered.filter((trace) => differ(validated(trace)?.value, trace.received));
  if (altered.length > 0) return failed("entry-altered", altered);

  const notSeen = indexed.direct.filter(
    (trace) => !hasEntered(trace) && !["rejected", "refused"].includes(trace.outcome),
  );
  if (notSeen.length > 0) return unseen(notSeen);
  if (entered.length === 0) return notChecked("row-no-samples");
  if (entered.some((trace) => trace.attested)) return passed("entry-attested", entered);
  return passed(entered.every((trace) => validated(trace)?.value) ? "entry-equal" : "entry-single", entered);
}

function breaksCase(indexed: IndexedRun, trace: Trace, expect: "handled" | "rejected"): boolean {
  return (
    indexed.caseOf(trace)?.expect === expect &&
    trace.outcome !== expect &&
    indexed.breachesOf(trace).length > 0
  );
}

function differ(validated: string | undefined, received: string | undefined): boolean {
  if (validated === undefined || received === undefined || validated === received) return false;
  return !sameValue(receivedValue(validated), receivedValue(received));
}
