import { getOwn } from "../json/value.js";
import type { Facts, Finding } from "../run/types.js";
import type { RuleText } from "./types.js";

type Sentences = { headline(parts: Facts): string; message(parts: Facts): string };

export type Variants = Record<string, Sentences>;

/** Words a rule whose every variant has sentences of its own. `usual` serves one that a stored run may hold. */
export function byVariant(
  variants: Variants,
  usual: string,
  partsOf: (finding: Finding) => Facts,
  inTools: (headline: string, tools: number) => string,
): Pick<RuleText, "headline" | "message"> {
  const of = ({ variant = usual }: Finding) => (getOwn(variants, variant) ?? variants[usual]) as Sentences;
  return {
    headline: (finding, tools) => inTools(of(finding).headline(partsOf(finding)), tools),
    message: (finding) => of(finding).message(partsOf(finding)),
  };
}
