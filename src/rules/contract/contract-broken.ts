import { permissionOf } from "../../contract/permission.js";
import { AgreedPolicy, type Breach, passedValidation, policyFor } from "../../contract/policy.js";
import { differences } from "../../json/changes.js";
import { stringifyExact } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import { policyAt } from "../../policy/scope.js";
import type { Policy } from "../../policy/types.js";
import { type ContractCase, DIRECT, SERVER_LAYER, type Tool, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { isCorrection, steadyValue } from "../../trace/behaviour.js";
import type { RuleFacts } from "../../wording/facts.js";
import type { HitOf, Rule } from "../rule.js";

/** An invalid sample that got through is the clearest example, so it leads its finding. */
export const NOT_REJECTED = "not-rejected";

export const contractBroken: Rule<"contract-broken"> = {
  id: "contract-broken",
  severity: "error",
  check({ contract, tool, reference, traces }) {
    if (contract === undefined) return [];
    const { correctedBy } = contract;
    const cases = new Map(
      contract.cases.flatMap((each) => (each.tool === tool.name ? [[each.sample, each]] : [])),
    );
    const policy = policyFor(contract, tool.name);
    const agreed = policy && reference && new AgreedPolicy(policy, tool, reference, traces);
    // A server that rejects the base sample rejects the others for that reason too.
    const isReliable = ({ kind }: Breach) => !(tool.inconclusive && kind === "not-corrected");

    const hitsOn = (trace: Trace): HitOf<"contract-broken">[] => {
      const strays = correctedBy === undefined ? [] : strayCorrections(trace, correctedBy);
      if (strays.length > 0) return strays;
      const passesCorrector = [undefined, SERVER_LAYER, trace.via].includes(correctedBy);
      const expectation = trace.origin === "case" && cases.get(trace.sample);
      if (expectation)
        return passesCorrector || expectation.expect !== "handled" ? caseHits(trace, expectation, tool) : [];
      if (!agreed || !passesCorrector) return [];
      return agreed
        .breaches(trace)
        .filter(isReliable)
        .map((breach) => policyHit(trace, breach, agreed.policy));
    };

    const direct = traces.filter((trace) => trace.via === DIRECT).flatMap(hitsOn);
    const reported = new Set(direct.map((hit) => hit.trace?.sample));
    // The server's own breach shows through every layer, and is reported once.
    const swapped = traces
      .filter((trace) => trace.via !== DIRECT)
      .flatMap((trace) => hitsOn(trace).map((hit) => ({ layer: trace.via, ...hit })))
      .filter(
        (hit) =>
          !reported.has(hit.trace?.sample) || (hit.variant === "wrong-layer" && hit.layer !== SERVER_LAYER),
      );
    const leads = (hit: HitOf<"contract-broken">) => Number(hit.variant === NOT_REJECTED);
    return direct.concat(swapped).sort((a, b) => leads(b) - leads(a));
  },
};

/** A value as a fact. An absent one is empty. */
export const textOf = (value: Json | undefined) => (value === undefined ? "" : stringifyExact(value));

function strayCorrections(trace: Trace, agreed: string): HitOf<"contract-broken">[] {
  return trace.changes
    .filter((change) => change.layer !== agreed && isCorrection(change))
    .map(
      ({ path, layer }): HitOf<"contract-broken"> => ({
        trace,
        path,
        layer,
        variant: "wrong-layer",
        facts: { sample: trace.sample, layer, agreed },
      }),
    );
}

function policyHit(
  trace: Trace,
  { kind, path, key, expected, received }: Breach,
  policy: Policy,
): HitOf<"contract-broken"> {
  const choice = key && policyAt(policy, path)[key];
  const facts: RuleFacts["contract-broken"] = {
    sample: trace.sample,
    rule: choice && `${key}: ${choice}`,
    expected: kind === "value" ? textOf(expected) : undefined,
    received: kind === "value" ? textOf(received) : undefined,
  };
  const isUnadvertised = kind === "value" && expected === undefined && choice === "default";
  return { trace, path, variant: isUnadvertised ? "unadvertised" : kind, facts };
}

function caseHits(
  trace: Trace,
  { expect, receive, sample }: ContractCase,
  tool: Tool,
): HitOf<"contract-broken">[] {
  const outcome = seenOutcome(trace, expect, tool);
  if (outcome === undefined) return [];
  if (outcome !== expect) {
    const wasIntercepted = expect === "refused" && outcome === "handled" && trace.reply === undefined;
    return [
      {
        trace,
        variant: wasIntercepted ? "case-authorized" : "case-verdict",
        facts: { sample, expect, outcome },
      },
    ];
  }
  if (receive === undefined || trace.received === undefined) return [];
  const received = steadyValue(receivedValue(trace.received), tool, trace.changes);
  return differences(receivedValue(receive), received).map(({ path, before, after }) => ({
    trace,
    path,
    variant: "case-value",
    facts: { sample, expected: textOf(before), received: textOf(after) },
  }));
}

/** Undefined where the trace doesn't show whether the expectation was met. */
function seenOutcome(trace: Trace, expect: ContractCase["expect"], tool: Tool) {
  if (trace.outcome === "rejected") return "rejected";
  if (expect === "refused") {
    const permission = permissionOf(trace, tool);
    return permission === "allowed" ? "handled" : permission;
  }
  return passedValidation(trace) || (expect === "handled" && trace.outcome === "refused")
    ? trace.outcome
    : undefined;
}
