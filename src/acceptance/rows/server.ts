// Rows 3 and 4: what validation turns away, and what gets to the handler.
import { oncePer } from "../../common/once.js";
import { passedValidation, policyFor, wasCorrected } from "../../contract/policy.js";
import { sameValue } from "../../json/value.js";
import { Corrector } from "../../policy/correct.js";
import { policyAt } from "../../policy/scope.js";
import { POLICY_KEYS } from "../../policy/types.js";
import { ACTION_VARIANTS } from "../../rules/contract/case-hits.js";
import { NOT_REJECTED, OVERWRITTEN } from "../../rules/contract/contract-broken.js";
import type { Tool, Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import { shapesOf } from "../../trace/behaviour.js";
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
import { rejectedByReply } from "./remote.js";

const FAILS_TO_REJECT = ROW_RULES[3].filter((rule) => rule !== "contract-broken");
const CORRECTS_UNASKED = ["value-converted", "key-dropped"];
/** To accept a finding of one of these is to agree to what became of an invalid sample. */
const TELLS_VERDICT = [...ROW_RULES[3], ...CORRECTS_UNASKED];

/** A format is advertised like any other constraint, but a reply can't show whether it was enforced. */
function isBad(indexed: IndexedRun, trace: Trace): boolean {
  const breaksFormat = trace.formatValid === false && isSeenInside(trace);
  return trace.valid === false || breaksFormat || indexed.caseOf(trace)?.expect === "rejected";
}

/** Both rows ask this, so that neither can pass a sample that fails the other. */
function wasDueToBeRejected(indexed: IndexedRun, trace: Trace): boolean {
  return (
    (isBad(indexed, trace) && indexed.hasUnaccepted(trace, FAILS_TO_REJECT)) ||
    (passedValidation(trace) && indexed.breaks(trace, [NOT_REJECTED])) ||
    breaksCase(indexed, trace, "rejected")
  );
}

export function validation(indexed: IndexedRun): RowResult {
  const gotThrough = indexed.direct.filter((trace) => wasDueToBeRejected(indexed, trace));
  if (gotThrough.length > 0) return failed("validation-broken", gotThrough);
  const tooStrict = indexed.direct.filter(
    (trace) => trace.outcome === "rejected" && breaksCase(indexed, trace, "handled"),
  );
  if (tooStrict.length > 0) return failed("validation-too-strict", tooStrict);

  const bad = indexed.direct.filter((trace) => isBad(indexed, trace));
  const byReply = rejectedByReply(indexed);
  const notSeen = bad.filter(
    (trace) => !isSeenInside(trace) && !indexed.hasAccepted(trace, TELLS_VERDICT) && !byReply.has(trace),
  );
  if (notSeen.length > 0) return unseen(notSeen);
  const unagreed = bad.filter(
    (trace) =>
      trace.outcome !== "rejected" &&
      (indexed.hasUnaccepted(trace, CORRECTS_UNASKED) || hasUndecidedCorrection(indexed, trace)),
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

const correctorOf = oncePer((tool: Tool) => new Corrector({}, shapesOf(tool).advertised));

/** A correction that the tool's own policy asks for, or a supplier's log lists, has no finding. The owners must still agree it. */
function hasUndecidedCorrection(indexed: IndexedRun, trace: Trace): boolean {
  if (trace.origin === "case" || indexed.hasAccepted(trace, TELLS_VERDICT)) return false;
  const policy = policyFor(indexed.contract, trace.tool) ?? {};
  const undecided = trace.changes.filter(({ cause, path }) => {
    const key =
      POLICY_KEYS.find((each) => each === cause) ??
      correctorOf(indexed.toolOf(trace)).governingKey(sentValue(trace.sent), path);
    return key !== undefined && policyAt(policy, path)[key] === undefined;
  });
  return wasCorrected({ ...trace, changes: undecided });
}

export function handlerEntry(indexed: IndexedRun): RowResult {
  const hasEntered = (trace: Trace) =>
    trace.outcome === "handled" && (trace.evidence === "handler" || trace.attested);
  const validated = (trace: Trace) => trace.steps.findLast((step) => step.stage === "validated");
  const entered = indexed.direct.filter(hasEntered);
  const invalid = entered.filter(
    (trace) => validated(trace)?.verdict === "failed" || wasDueToBeRejected(indexed, trace),
  );
  if (invalid.length > 0) return failed("entry-invalid", invalid);
  const altered = indexed.direct.filter(
    (trace) =>
      (hasEntered(trace) && differ(validated(trace)?.value, trace.received)) ||
      indexed.breaks(trace, [OVERWRITTEN]),
  );
  if (altered.length > 0) return failed("entry-altered", altered);
  // Row 5 has the actions of a call that must be refused.
  const acting = indexed.direct.filter(
    (trace) => indexed.caseOf(trace)?.out && indexed.caseOf(trace)?.expect !== "refused",
  );
  const astray = acting.filter((trace) => indexed.breaks(trace, ACTION_VARIANTS));
  if (astray.length > 0) return failed("actions-differ", astray);

  const notSeen = indexed.direct.filter(
    (trace) => !hasEntered(trace) && !["rejected", "refused"].includes(trace.outcome),
  );
  if (notSeen.length > 0) return unseen(notSeen);
  if (entered.length === 0) return notChecked("row-no-samples");
  const unwatched = acting.filter((trace) => indexed.hasUncheckedOut(trace));
  if (unwatched.length > 0) return notChecked("actions-unseen", unwatched);
  if (entered.some((trace) => trace.attested)) return passed("entry-attested", entered);
  return passed(entered.every((trace) => validated(trace)?.value) ? "entry-equal" : "entry-single", entered, {
    acting: String(acting.filter((trace) => !indexed.hasAccepted(trace, ["contract-broken"])).length),
  });
}

function breaksCase(indexed: IndexedRun, trace: Trace, expect: "handled" | "rejected"): boolean {
  return (
    indexed.caseOf(trace)?.expect === expect &&
    trace.outcome !== expect &&
    indexed.breaks(trace, ["case-verdict"])
  );
}

function differ(validated: string | undefined, received: string | undefined): boolean {
  if (validated === undefined || received === undefined || validated === received) return false;
  return !sameValue(receivedValue(validated), receivedValue(received));
}
