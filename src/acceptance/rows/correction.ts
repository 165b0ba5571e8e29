// Row 2: what becomes of a missing, null or empty value, and who corrects it.
import { handlerDefault } from "../../contract/handler-default.js";
import { policyFor } from "../../contract/policy.js";
import { valueAt } from "../../json/pointer.js";
import { policyAt } from "../../policy/scope.js";
import { NOT_REJECTED, OVERWRITTEN } from "../../rules/contract/contract-broken.js";
import { SERVER_LAYER, type Trace } from "../../run/types.js";
import { receivedValue, sentValue } from "../../run/values.js";
import type { Scenario } from "../../samples/scenarios.js";
import { defaultOf, fieldAt } from "../../schema/fields.js";
import { isCorrection, shapesOf } from "../../trace/behaviour.js";
import {
  failed,
  type IndexedRun,
  isSeenInside,
  notChecked,
  passed,
  type RowResult,
  unseen,
} from "./indexed-run.js";

const ABSENCES: (string | undefined)[] = ["missing", "null", "empty"] satisfies Scenario[];
const KEYS_TO_DECIDE = ["onMissing", "onNull", "onEmptyString"] as const;
const MISTREATS_ABSENCE = ["default-differs", "null-ambiguous"];

export function correction(indexed: IndexedRun): RowResult {
  const { contract, run, direct, swapped } = indexed;
  const broken = direct.concat(swapped).filter((trace) => isMiscorrected(indexed, trace));
  if (broken.length > 0) return failed("correction-broken", broken);

  const policies = run.tools.map((tool) => policyFor(contract, tool.name));
  const undecided = KEYS_TO_DECIDE.filter((key) => policies.some((policy) => policy?.[key] === undefined));
  if (undecided.length > 0) return notChecked("correction-undecided", [], { keys: undecided.join(", ") });

  const { correctedBy = SERVER_LAYER } = contract;
  const correcting = correctedBy === SERVER_LAYER ? direct : swapped.filter(({ via }) => via === correctedBy);
  const receives = (trace: Trace) => indexed.caseOf(trace)?.receive !== undefined;
  const tried = correcting.filter((trace) => ABSENCES.includes(trace.scenario) || receives(trace));
  const notSeen = tried.filter((trace) => !isSeenInside(trace));
  if (notSeen.length > 0) return unseen(notSeen);
  if (tried.length === 0) return notChecked("row-no-samples");

  const fills = tried.map((trace) => leftToHandler(indexed, trace));
  const unknown = tried.filter((trace, index) => fills[index] === "unseen" && !indexed.hasAccepted(trace));
  if (unknown.length > 0) return notChecked("correction-default-unseen", unknown);
  const hidden = direct.filter((trace) => hasUnagreedDefault(indexed, trace));
  if (hidden.length > 0) return notChecked("correction-default-unagreed", hidden);

  const corrections = tried.flatMap((trace) => trace.changes.filter(isCorrection));
  const hasStages = corrections.every(({ layer, stage }) => layer !== SERVER_LAYER || stage);
  const correctors = new Set(corrections.map(({ layer, stage }) => (hasStages && stage) || layer));
  if (fills.includes("agreed")) correctors.add("handler");
  // A supplier's log shows that a default was there before the library ran, and not which.
  const early = tried.filter(
    ({ attested, changes }) => attested && changes.some((each) => each.stage === "before-sdk"),
  );
  const byPathOnly = early.length > 0 || tried.some((trace) => trace.attested && receives(trace));
  return passed(byPathOnly ? "correction-attested" : "correction-agreed", tried, {
    layers: [...correctors].join(", "),
  });
}

function isMiscorrected(indexed: IndexedRun, trace: Trace): boolean {
  const isAboutCorrecting = (variant: string) => {
    if (trace.origin === "case") return variant === "case-value" || variant === "wrong-layer";
    const wasCorrected = trace.changes.some((change) => change.kind !== "filled" && isCorrection(change));
    return (
      ![NOT_REJECTED, OVERWRITTEN].includes(variant) || ABSENCES.includes(trace.scenario) || wasCorrected
    );
  };
  if (indexed.breachesOf(trace).some(isAboutCorrecting)) return true;
  return indexed.hasUnaccepted(trace, MISTREATS_ABSENCE) && !indexed.hasAccepted(trace, ["contract-broken"]);
}

/** Where the policy fills a default and the handler got none: what the handler does about it. */
function leftToHandler(indexed: IndexedRun, trace: Trace) {
  const { scenario, path = "", outcome, received } = trace;
  if (scenario !== "missing" || outcome !== "handled" || received === undefined) return undefined;
  const [tool, value] = [indexed.toolOf(trace), receivedValue(received)];
  const { onMissing } = policyAt(policyFor(indexed.contract, tool.name) ?? {}, path);
  if (onMissing !== "default" || valueAt(value, path) !== undefined || trace.valid === undefined)
    return undefined;
  const advertised = defaultOf(fieldAt(shapesOf(tool).advertised, path, value).shapes) ?? undefined;
  return advertised === undefined
    ? undefined
    : handlerDefault(tool, indexed.siblingsOf(trace), path, advertised).is;
}

/** A default that nothing advertises is agreed by a case that leaves the field out and says what goes out. */
function hasUnagreedDefault(indexed: IndexedRun, trace: Trace): boolean {
  const pins = (path: string) => (each: Trace) =>
    Boolean(indexed.caseOf(each)?.out?.length) && valueAt(sentValue(each.made), path) === undefined;
  return indexed
    .findingsOn(trace)
    .some(
      ({ rule, variant, accepted, path = "" }) =>
        rule === "default-hidden" &&
        variant === "in-use" &&
        accepted === undefined &&
        !indexed.siblingsOf(trace).some(pins(path)),
    );
}
