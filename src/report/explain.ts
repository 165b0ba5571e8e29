import { InputError } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { ALL_RULE_IDS, ALL_RULES } from "../rules/all.js";
import type { RuleId } from "../wording/facts.js";
import type { Language, RuleText } from "../wording/types.js";
import { ruleText } from "../wording/wording.js";

export function explain(id: string | undefined, language: Language): string {
  const textOf = (rule: string) => ruleText(rule, language) as RuleText<RuleId>;
  if (id === undefined) {
    const width = Math.max(...ALL_RULES.map((rule) => rule.id.length));
    return ALL_RULES.map(
      (rule) => `${rule.id.padEnd(width)}  ${rule.severity.padEnd(7)}  ${textOf(rule.id).summary}\n`,
    ).join("");
  }
  const rule = ALL_RULES.find((each) => each.id === id);
  if (rule === undefined) {
    const hint = didYouMean(id, ALL_RULE_IDS) || " argproof explain lists them.";
    throw new InputError(`There is no rule "${id}".${hint}`);
  }
  const { summary, why, fix } = textOf(id);
  return `${id} (${rule.severity})\n\n${summary}\n\n${why}\n\n${fix({ rule: id, severity: rule.severity, samples: [] }, {})}\n`;
}
