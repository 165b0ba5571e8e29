import { getOwn } from "../json/value.js";
import type { Facts, Finding } from "../run/types.js";

/** Picks one sentence by a finding's variant. `explain` asks with none. */
export function oneOf(
  sentences: Record<string, (facts: Facts, finding: Finding) => string>,
  otherwise: string,
): (finding: Finding) => string {
  return (finding) => getOwn(sentences, finding.variant ?? "")?.(finding.facts ?? {}, finding) ?? otherwise;
}
