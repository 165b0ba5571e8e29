// The `accept` entries whose finding is gone. Only a run that would have found it again can say so.
import { globPattern } from "../common/glob.js";
import { isUnchecked } from "../contract/baseline.js";
import { RULE_IDS, RULES_OF_CHANGE } from "../rules/all.js";
import { reviewDue } from "../rules/contract/review-due.js";
import { findingMatcher } from "../run/finding-pattern.js";
import type { ContractSummary, Finding, Run, Tool } from "../run/types.js";
import { isListingRule } from "./listing-rules.js";
import { isNarrowed } from "./rows/table.js";

export const STALE = "stale-accept";

export function staleEntries(run: Run, { accept }: ContractSummary, findings: Finding[]): Finding[] {
  if (isNarrowed(run)) return [];
  const wasSought = (rule: string, tools: Tool[]) => {
    if (tools.some(isUnchecked)) return false;
    if (rule === "provider-unsupported") return run.profiles !== undefined;
    // No other mode shows what a handler does.
    return isListingRule(rule) || tools.every(({ mode }) => mode === "sandbox");
  };
  return accept
    .filter((entry) => !findings.some(findingMatcher(entry)))
    .filter((entry) => {
      const [rule, tool] = [globPattern(entry.rule), globPattern(entry.tool ?? "*")];
      const tools = run.tools.filter(({ name }) => tool.test(name));
      // An entry for such a rule waits for the next change.
      if (RULES_OF_CHANGE.some(({ id }) => rule.test(id))) return false;
      return RULE_IDS.every((id) => !rule.test(id) || wasSought(id, tools));
    })
    .map(({ rule, tool, path }) => reviewDue(STALE, { rule }, { tool, path }));
}
