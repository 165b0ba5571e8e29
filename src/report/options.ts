import type { FailOn } from "../run/verdict.js";
import { report as en } from "../wording/en/report.js";
import { report as ko } from "../wording/ko/report.js";
import type { Language } from "../wording/types.js";

export interface ReportOptions {
  language: Language;
  failOn: FailOn;
  /** These four are the terminal's. */
  verbose?: boolean;
  arguments?: boolean;
  colour?: boolean;
  width?: number;
}

export type Words = typeof en;

export const WORDS: Record<Language, Words> = { en, ko };
