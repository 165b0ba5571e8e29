import { groupBy } from "../common/group.js";
import { DIRECT, type Facts, type Finding, SERVER_LAYER, SEVERITIES, type Severity } from "../run/types.js";
import type { RuleId } from "../wording/facts.js";
import type { HitOf, Rule } from "./rule.js";

const rank = (severity: Severity) => SEVERITIES.indexOf(severity);

/** Joins one rule's hits on one tool into a finding for each path and layer. */
export function findingsFrom(
  rule: Pick<Rule, "id" | "severity">,
  tool: string | undefined,
  hits: Iterable<HitOf<RuleId>>,
): Finding[] {
  const groups = groupBy(
    hits,
    (hit) => `${hit.layer ?? SERVER_LAYER} ${hit.schemaPath} ${hit.path} ${hit.apart}`,
  );
  return [...groups.values()].map((group) => {
    group.sort((a, b) => rank(a.severity ?? rule.severity) - rank(b.severity ?? rule.severity));
    const { path, key, schemaPath, trace, severity = rule.severity, layer, variant, facts } = group[0];
    return {
      rule: rule.id,
      severity,
      tool,
      path,
      key,
      schemaPath,
      layer: layer === SERVER_LAYER ? undefined : layer,
      samples: [...new Set(group.flatMap((hit) => hit.trace?.sample ?? []))],
      via: trace?.via === DIRECT ? undefined : trace?.via,
      variant,
      facts:
        facts &&
        (Object.fromEntries(Object.entries(facts).filter(([, fact]) => fact !== undefined)) as Facts),
    };
  });
}

/** Worst first; otherwise the order stays. */
export function bySeverity(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => rank(a.severity) - rank(b.severity));
}
