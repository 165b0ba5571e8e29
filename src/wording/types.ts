import type { Stack } from "../run/types.js";
import type { FindingOf, RuleId } from "./facts.js";

export type Language = "en" | "ko";

export interface RuleText<Id extends RuleId> {
  /** When the rule fires, in one sentence. */
  summary: string;
  /** Why that matters. */
  why: string;
  /** The cause that a group of findings shares, over `tools` tools: "14 tools ignore keys they don't know". */
  headline(finding: FindingOf<Id>, tools: number): string;
  /** What this one finding saw, in a sentence that names its field. */
  message(finding: FindingOf<Id>): string;
  /** How to fix it in that stack. It may run to several lines. `explain` asks with no facts and no stack. */
  fix(finding: FindingOf<Id>, stack: Stack): string;
}

export type RuleTexts = { [Id in RuleId]: RuleText<Id> };

/** Another language's version of an English table of rules. */
export type Translation<English> = Pick<RuleTexts, keyof English & RuleId>;
