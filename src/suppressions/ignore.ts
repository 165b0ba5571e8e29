import { InputError } from "../common/errors.js";
import { globPattern } from "../common/glob.js";
import { didYouMean } from "../json/nearest.js";
import { ALL_RULE_IDS } from "../rules/all.js";
import { findingMatcher, parseFindingPattern } from "../run/finding-pattern.js";
import type { Run } from "../run/types.js";

/** Checks the patterns of `--ignore` now, and gives the step that marks what they name. */
export function ignoring(patterns: string[] = []): (run: Run) => Run {
  const matchers = patterns.map((text) => {
    const pattern = parseFindingPattern(text);
    if (ALL_RULE_IDS.some((id) => globPattern(pattern.rule).test(id))) return findingMatcher(pattern);
    const hint =
      didYouMean(pattern.rule, ALL_RULE_IDS) || " Give RULE[:TOOL[/PATH]]; argproof explain lists the rules.";
    throw new InputError(`--ignore ${text}: there is no rule "${pattern.rule}".${hint}`);
  });
  return (run) => ({
    ...run,
    findings: run.findings.map((finding) =>
      finding.accepted === undefined && matchers.some((matches) => matches(finding))
        ? { ...finding, suppressed: "ignore" }
        : finding,
    ),
  });
}
