// How one trace breaks its case.
import { type ActionFault, canCheckOut, faultInActions } from "../../contract/actions.js";
import { type Permissions, saysRefusal } from "../../contract/permission.js";
import { passedValidation } from "../../contract/policy.js";
import { differences } from "../../json/changes.js";
import { stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { ContractCase, Tool, Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { steadyValue } from "../../trace/behaviour.js";
import type { RuleFacts } from "../../wording/facts.js";
import type { HitOf } from "../rule.js";

interface Fault {
  variant: string;
  path?: string;
  facts?: Omit<RuleFacts["contract-broken"], "sample">;
}

/** The variants that speak of a case's `out`. */
export const ACTION_VARIANTS = ["case-action-missing", "case-action-body", "case-action-extra"];

/** A value as a fact. An absent one is empty. */
export const textOf = (value: Json | undefined) => (value === undefined ? "" : stringifyExact(value));

export function caseHits(
  trace: Trace,
  agreed: ContractCase,
  permissions: Permissions,
): HitOf<"contract-broken">[] {
  const { sample, expect, out } = agreed;
  const { tool } = permissions;
  const inOutcome =
    expect === "refused" ? refusalFault(trace, agreed, permissions) : outcomeFault(trace, agreed);
  const inActions = out && canCheckOut(out, trace, tool) ? faultInActions(out, trace, tool) : undefined;
  const faults = inOutcome
    ? [inOutcome]
    : [...valueFaults(trace, agreed, tool), ...(inActions ? [actionFault(inActions)] : [])];
  // People sign for each case, so none is folded into another's finding.
  return faults.map(({ facts, ...fault }) => ({
    trace,
    apart: sample,
    ...fault,
    facts: { sample, ...facts },
  }));
}

function outcomeFault(trace: Trace, { expect }: ContractCase): Fault | undefined {
  const { outcome } = trace;
  const isSeen =
    outcome === "rejected" || passedValidation(trace) || (expect === "handled" && outcome === "refused");
  return isSeen && outcome !== expect ? { variant: "case-verdict", facts: { expect, outcome } } : undefined;
}

function refusalFault(trace: Trace, agreed: ContractCase, permissions: Permissions): Fault | undefined {
  const { expect, refusal } = agreed;
  if (trace.outcome === "rejected")
    return { variant: "case-verdict", facts: { expect, outcome: "rejected" } };
  const permission = permissions.of(trace, agreed);
  switch (permission.seen) {
    case "allowed":
      return {
        variant: trace.reply ? "case-verdict" : "case-authorized",
        facts: { expect, outcome: "handled" },
      };
    case "program-error":
      return { variant: "case-program-error" };
    case "wrote":
      return { variant: "case-wrote", facts: { action: permission.write.target } };
    case "refused":
      return refusal === undefined || saysRefusal(trace, refusal)
        ? undefined
        : { variant: "case-refusal", facts: { refusal } };
    default:
      return undefined;
  }
}

function valueFaults(trace: Trace, { receive }: ContractCase, tool: Tool): Fault[] {
  if (receive === undefined || trace.received === undefined || !passedValidation(trace)) return [];
  const received = steadyValue(receivedValue(trace.received), tool, trace.changes);
  return differences(receivedValue(receive), received).map(({ path, before, after }) => ({
    path,
    variant: "case-value",
    facts: { expected: textOf(before), received: textOf(after) },
  }));
}

function actionFault(fault: ActionFault): Fault {
  const variant = `case-action-${fault.kind}`;
  if (fault.kind === "extra") return { variant, facts: { action: fault.made.target } };
  const { pattern } = fault;
  if (fault.kind === "missing") return { variant, facts: { pattern, action: fault.made?.target } };
  const [expected, received] = [textOf(fault.expected), textOf(fault.found)];
  return { variant, facts: { pattern, member: fault.member.slice(1), expected, received } };
}
