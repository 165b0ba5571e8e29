import { type Baseline, type RecordedTool, RUNTIME_PARTS } from "../../contract/baseline.js";
import { differences } from "../../json/changes.js";
import { getOwn, type Json } from "../../json/value.js";
import { type LayerMove, moveText } from "../../layers/moves.js";
import type { ContractSummary, Facts, Finding } from "../../run/types.js";
import { changesBetween } from "../../schema/compatibility.js";
import type { FactsOf } from "../../wording/facts.js";
import { baselineChanged } from "./baseline-changed.js";

const MOST_NAMED = 5;

export const REVIEW_DUE = { id: "review-due", severity: "warning" } as const;

export function reviewDue(
  variant: string,
  facts: FactsOf<"review-due">,
  where: Partial<Finding> = {},
): Finding {
  return { rule: REVIEW_DUE.id, severity: REVIEW_DUE.severity, ...where, samples: [], variant, facts };
}

/** `now` is in ISO 8601, whose dates sort as text. */
export function datePassed({ review }: ContractSummary, now: string): Finding[] {
  return review !== undefined && review < now.slice(0, review.length) ? [reviewDue("date", { review })] : [];
}

/** A runtime differs from a laptop to CI as a matter of course, and `--through` may add a layer for one run. */
export function layersMoved(moves: LayerMove[], { through }: ContractSummary): Finding[] {
  const matters = ({ kind, layer, name = "" }: LayerMove) =>
    kind === "added" ? through.includes(layer) : !(kind === "version" && Object.hasOwn(RUNTIME_PARTS, name));
  const moved = moves.filter(matters).map(moveText).join("; ");
  return moved === "" ? [] : [reviewDue("layer", { moved })];
}

export function toolsChanged(old: Baseline, now: Baseline, partial: boolean): Finding[] {
  const changed = Object.entries(now.tools).flatMap(([tool, after]) => {
    const before = getOwn(old.tools, tool);
    if (before === undefined) return reviewDue("tool-added", {}, { tool });
    const parts = [
      ["agreed-policy", before.agreedPolicy, after.agreedPolicy],
      ["published-policy", before.publishedPolicy, after.publishedPolicy],
    ] as [string, Json?, Json?][];
    const policies = parts.flatMap(([variant, a = {}, b = {}]) => {
      const paths = differences(a, b).map(({ path }) => path.slice(1));
      const named = paths.slice(0, MOST_NAMED).join(", ") + (paths.length > MOST_NAMED ? ", …" : "");
      return paths.length > 0 ? reviewDue(variant, { places: named }, { tool }) : [];
    });
    return [...listingFindings(tool, before, after), ...policies];
  });
  const gone = partial ? [] : Object.keys(old.tools).filter((tool) => !Object.hasOwn(now.tools, tool));
  return changed.concat(gone.map((name) => breakingChange("tool-removed", { name })));
}

function listingFindings(tool: string, before: RecordedTool, after: RecordedTool): Finding[] {
  const comparable = before.annotations === undefined ? { inputSchema: after.inputSchema } : after;
  return changesBetween(before, comparable).map(({ impact, path, ...change }) => {
    const where = { tool, path: path || undefined };
    const facts = Object.fromEntries(Object.entries(change).filter(([, fact]) => fact !== undefined));
    return impact === "breaking" ? breakingChange(impact, facts, where) : reviewDue(impact, facts, where);
  });
}

function breakingChange(variant: string, facts: Facts, where: Partial<Finding> = {}): Finding {
  return {
    rule: baselineChanged.id,
    severity: baselineChanged.severity,
    ...where,
    samples: [],
    variant,
    facts,
  };
}
