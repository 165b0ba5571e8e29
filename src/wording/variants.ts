import { getOwn } from "../json/value.js";
import type { Facts, Finding } from "../run/types.js";
import type { FactsOf } from "./facts.js";

/** The facts of a rule that compares layers, with the layer and the field in words. */
export type Parts = FactsOf<"layers-disagree"> & FactsOf<"schema-rewritten"> & Facts<"layer" | "field">;
type Sentences = { headline(parts: Parts): string; message(parts: Parts): string };
export type Variants = Record<string, Sentences>;

/** Words a rule whose every variant has sentences of its own. `usual` serves an unknown one in a stored run. */
export function byVariant(
  variants: Variants,
  usual: string,
  partsOf: (finding: Finding) => Parts,
  inTools: (headline: string, tools: number) => string,
) {
  const of = ({ variant = usual }: Finding) => (getOwn(variants, variant) ?? variants[usual]) as Sentences;
  return {
    headline: (finding: Finding, tools: number) => inTools(of(finding).headline(partsOf(finding)), tools),
    message: (finding: Finding) => of(finding).message(partsOf(finding)),
  };
}
