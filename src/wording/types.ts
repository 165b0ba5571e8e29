import type { Facts, Finding, Stack } from "../run/types.js";

export type Language = "en" | "ko";

export interface RuleText {
  /** When the rule fires, in one sentence. */
  summary: string;
  /** Why that matters. */
  why: string;
  /** The cause that a group of findings shares, over `tools` tools: "14 tools ignore keys they don't know". */
  headline(finding: Finding, tools: number): string;
  /** What this one finding saw, in a sentence that names its field. */
  message(finding: Finding): string;
  /** How to mend it in that stack. It may run to several lines. `explain` asks with no facts and no stack. */
  fix(finding: Finding, stack: Stack): string;
}

export type NoticeText = (facts: Facts) => string;

/** Another language's version of an English table. */
export type Translation<English, Text> = Record<keyof English, Text>;
