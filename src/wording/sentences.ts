import { getOwn } from "../json/value.js";
import type { FactsOf, FindingOf, RuleId } from "./facts.js";

/** Picks one sentence by a finding's variant. `explain` asks with none. */
export function oneOf<Id extends RuleId>(
  sentences: Record<string, (facts: FactsOf<Id>, finding: FindingOf<Id>) => string>,
  otherwise: string,
): (finding: FindingOf<Id>) => string {
  return (finding) => getOwn(sentences, finding.variant ?? "")?.(finding.facts ?? {}, finding) ?? otherwise;
}
