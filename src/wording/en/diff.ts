import { getOwn } from "../../json/value.js";
import type { ListingFacts } from "../facts.js";
import { count } from "./phrases.js";

/** One change in what a tool advertises. `path` is the field's, if it is about one. */
export function listingChange({ kind = "", keyword, before, after }: ListingFacts, path = ""): string {
  const field = path.slice(1);
  const sentences = {
    "field-removed": `${field} is gone.`,
    "field-added": `${field} is new, and optional.`,
    "now-required": `${field} is now required.`,
    "now-optional": `${field} is no longer required.`,
    "members-removed": `${field} no longer takes ${before}.`,
    "members-added": `${field} now also takes ${after}.`,
  };
  const subject = field ? `${field}'s ${keyword}` : keyword || "The schema";
  return getOwn(sentences, kind) ?? `${subject} was ${before ?? "absent"}, and is now ${after ?? "absent"}.`;
}

const STAGES = {
  server: "the server",
  "before-sdk": "code before the SDK",
  validator: "the validator",
  handler: "the handler",
};

/** Words a list of layers and stages, as in "mastra, validator". */
export const correctors = (list = "") =>
  list
    .split(", ")
    .map((name) => getOwn(STAGES, name) ?? name)
    .join(" and ");

/** What `argproof diff` says. */
export const diff = {
  verdict: { passed: "Same", failed: "Different", incomplete: "Incomplete" },
  change: {
    verdict: "verdict changed",
    arguments: "final arguments changed",
    use: "another value went out",
    actions: "actions changed",
    corrector: "correcting layer changed",
    added: "only in the second run",
    removed: "only in the first run",
    unseen: "not seen in both runs",
    schema: "schema changed",
    described: "description changed",
    skipped: "not called in both runs",
  },
  impact: { breaking: "breaking", review: "to be reviewed", safe: "safe" },
  forCallers: "For callers",
  listing: listingChange,
  nothingOut: (field?: string) => (field ? `nothing for ${field}` : "no action"),
  breaking: (amount: number) => count(amount, "breaking change"),
  swapped: (before: string, after: string) => `${before} was compared with ${after}`,
  usesNotCompared: (amount: number) => `${count(amount, "use")} seen in one run only, and not compared`,
  layers: "Versions and options",
  changed: "Change",
  before: "before",
  after: "after",
  correctedBy: (layers: string) => `corrected by ${correctors(layers)}`,
  heading: (change: string, samples: number) => `${count(samples, "sample")}: ${change}`,
  summary: (changed: number, compared: number) =>
    `${changed} of ${count(compared, "compared sample")} changed`,
  more: (amount: number) => `${amount} more with --format json, or --verbose in a terminal.`,
};
