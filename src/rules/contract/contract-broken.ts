import { Permissions } from "../../contract/permission.js";
import { AgreedPolicy, type Breach, policyFor } from "../../contract/policy.js";
import { valueAt } from "../../json/pointer.js";
import { isNumeric } from "../../json/value.js";
import { policyAt } from "../../policy/scope.js";
import type { Policy } from "../../policy/types.js";
import { DIRECT, SERVER_LAYER, type Tool, type Trace } from "../../run/types.js";
import { receivedValue } from "../../run/values.js";
import { isCorrection } from "../../trace/behaviour.js";
import type { RuleFacts } from "../../wording/facts.js";
import type { HitOf, Rule } from "../rule.js";
import { caseHits, textOf } from "./case-hits.js";

/** An invalid sample that got through is the clearest example, so it leads its finding. */
export const NOT_REJECTED = "not-rejected";
export const OVERWRITTEN = "overwritten";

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
    const directTraces = traces.filter((trace) => trace.via === DIRECT);
    const permissions = new Permissions(tool, directTraces, contract.backend);
    // A server that rejects the base sample rejects the others for that reason too.
    const isReliable = ({ kind }: Breach) => !(tool.inconclusive && kind === "not-corrected");

    const hitsOn = (trace: Trace): HitOf<"contract-broken">[] => {
      const strays = correctedBy === undefined ? [] : strayCorrections(trace, correctedBy);
      if (strays.length > 0) return strays;
      const passesCorrector = [undefined, SERVER_LAYER, trace.via].includes(correctedBy);
      const expectation = trace.origin === "case" && cases.get(trace.sample);
      if (expectation)
        return passesCorrector || expectation.expect !== "handled"
          ? caseHits(trace, expectation, permissions)
          : [];
      if (!agreed || !passesCorrector) return [];
      return agreed
        .breaches(trace)
        .filter(isReliable)
        .map((breach) => policyHit(trace, breach, agreed.policy));
    };

    const direct = directTraces.flatMap(hitsOn);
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
    return direct.concat(swapped, overwrites(tool, directTraces)).sort((a, b) => leads(b) - leads(a));
  },
};

/** The calls whose validated number was replaced behind the handler's entry. Cases lead, since people know them. */
function overwrites({ fields = [] }: Tool, traces: Trace[]): HitOf<"contract-broken">[] {
  return fields.flatMap(({ path, overwrittenWith: received }) => {
    if (received === undefined) return [];
    const trying = traces
      .filter(({ origin }) => origin === "case")
      .concat(traces.filter((each) => each.path === path));
    return trying.flatMap((trace) => {
      const value = trace.received && trace.reply ? valueAt(receivedValue(trace.received), path) : undefined;
      if (!isNumeric(value) || textOf(value) === received) return [];
      const facts = { sample: trace.sample, expected: textOf(value), received };
      return { trace, path, apart: OVERWRITTEN, variant: OVERWRITTEN, facts };
    });
  });
}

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
  const hasValues = kind === "value" || kind === "in-use";
  const facts: RuleFacts["contract-broken"] = {
    sample: trace.sample,
    rule: choice && `${key}: ${choice}`,
    expected: hasValues ? textOf(expected) : undefined,
    received: hasValues ? textOf(received) : undefined,
  };
  const isUnadvertised = kind === "value" && expected === undefined && choice === "default";
  // Rows 3 and 4 list this kind's samples, so no other breach of the field may join its finding.
  const apart = kind === NOT_REJECTED ? kind : undefined;
  return { trace, path, apart, variant: isUnadvertised ? "unadvertised" : kind, facts };
}
