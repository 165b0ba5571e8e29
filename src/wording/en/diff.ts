import { count } from "./phrases.js";

/** What `argproof diff` says. */
export const diff = {
  verdict: { passed: "Same", failed: "Different", incomplete: "Incomplete" },
  change: {
    verdict: "verdict changed",
    arguments: "final arguments changed",
    corrector: "correcting layer changed",
    added: "only in the second run",
    removed: "only in the first run",
    unseen: "not seen in both runs",
    schema: "schema changed",
    skipped: "not called in both runs",
  },
  layers: "Versions and options",
  changed: "Change",
  before: "before",
  after: "after",
  correctedBy: (layers: string) => `corrected by ${layers}`,
  heading: (change: string, samples: number) => `${count(samples, "sample")}: ${change}`,
  summary: (changed: number, compared: number) =>
    `${changed} of ${count(compared, "compared sample")} changed`,
  more: (amount: number) => `${amount} more with --format json, or --verbose in a terminal.`,
};
