import { InputError } from "../common/errors.js";
import { didYouMean } from "../json/nearest.js";
import { RULES, RULES_OF_CHANGE } from "../rules/all.js";
import type { RuleId } from "../wording/facts.js";
import type { Language, RuleText } from "../wording/types.js";
import { ruleText } from "../wording/wording.js";

export function explain(id: string | undefined, language: Language): string {
  const rules = [...RULES, ...RULES_OF_CHANGE];
  const textOf = (rule: string) => ruleText(rule, language) as RuleText<RuleId>;
  if (id === undefined) {
    const width = Math.max(...rules.map((rule) => rule.id.length));
    return rules
      .map((rule) => `${rule.id.padEnd(width)}  ${rule.severity.padEnd(7)}  ${textOf(rule.id).summary}\n`)
      .join("");
  }
  const rule = rules.find((each) => each.id === id);
  if (rule === undefined) {
    const hint =
      didYouMean(
        id,
        rules.map((each) => each.id),
      ) || " argproof explain lists them.";
    throw new InputError(`There is no rule "${id}".${hint}`);
  }
  const { summary, why, fix } = textOf(id);
  return `${id} (${rule.severity})\n\n${summary}\n\n${why}\n\n${fix({ rule: id, severity: rule.severity, samples: [] }, {})}\n`;
}
