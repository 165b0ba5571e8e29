// What each rule tells its sentences. A rule must give every fact that has no `?`, if only as undefined.
// A misspelling of one with `?` is caught where the hit is typed as a `HitOf`.
import type { Facts, Finding } from "../run/types.js";

/** Values are JSON text, and undefined where the field was absent. */
type Values<Name extends string> = Record<Name, string | undefined>;
type NoFacts = { none?: never };

/** `shownBy` says how a change was inferred, where it was not seen. */
export type ChangeFacts = Values<"before" | "after" | "shownBy"> & { place?: string };
export type ViolationFacts = Facts<"keyword" | "constraint"> & Values<"value">;

export type ListingFacts = Partial<Facts<"kind" | "keyword" | "before" | "after">>;

export interface RuleFacts {
  "invalid-accepted": ViolationFacts & { shownBy?: string; as?: string };
  "invalid-succeeded": ViolationFacts;
  "invalid-replaced": ChangeFacts;
  "meaning-changed": ChangeFacts;
  "value-converted": ChangeFacts;
  "valid-changed": ChangeFacts & { to?: string };
  "valid-rejected": { before?: string };
  "key-dropped": ChangeFacts;
  "default-differs": ChangeFacts & Facts<"default">;
  "default-not-applied": Facts<"default">;
  "default-hidden": ChangeFacts;
  "server-crashed": NoFacts;
  "no-answer": NoFacts;
  "wrong-error-channel": NoFacts;

  "field-ignored": NoFacts;
  "field-undeclared": NoFacts;
  "value-swallowed": Values<"before" | "after" | "place">;
  "value-clamped": Values<"before" | "after" | "place">;
  "value-unescaped": Facts<"before">;
  "value-garbled": Values<"before" | "after">;

  "rejection-overwritten": Facts<"other"> & Values<"before" | "after" | "cause">;
  "layers-disagree": Facts<"other"> & { value?: string; expected?: string };
  "schema-rewritten": Facts<"keyword" | "before" | "after" | "others">;

  "contract-broken": Facts<"sample"> &
    Partial<Facts<"rule" | "expected" | "received" | "layer" | "agreed" | "expect" | "outcome">> &
    Partial<Facts<"pattern" | "action" | "member" | "refusal">>;
  "null-ambiguous": NoFacts;
  "baseline-changed": Partial<Facts<"sample" | "schema" | "moved" | "name">> & ListingFacts;
  "review-due": Partial<Facts<"review" | "moved" | "places" | "name" | "rule">> & ListingFacts;

  "schema-invalid": Facts<"detail">;
  "ref-unresolved": Facts<"ref">;
  "default-invalid": Facts<"value" | "detail">;
  "default-required": Facts<"value">;
  "root-not-object": Facts<"type">;
  "header-invalid": Facts<"header">;
  "name-invalid": Facts<"suggestion">;
  "schema-empty": Facts<"names">;
  "default-contradicts-prose": Facts<"value" | "stated">;
  "array-without-items": NoFacts;
  "bound-too-large": Facts<"keyword" | "value">;
  "default-only-in-prose": Facts<"stated">;
  "enum-in-prose": Facts<"choices">;
  "description-missing": NoFacts;
  "format-unexplained": Facts<"value">;
  "id-as-integer": NoFacts;
  "default-dynamic": NoFacts;
  "provider-unsupported": Partial<Facts<"evidence" | "source" | "date" | "found" | "amount" | "max">>;
}

export type RuleId = keyof RuleFacts;

/** Any fact may be absent: `explain` has none, and a stored run may be older than the fact. */
export type FactsOf<Id extends RuleId> = Partial<Facts<keyof RuleFacts[Id] & string>>;
export type FindingOf<Id extends RuleId> = Omit<Finding, "facts"> & { facts?: FactsOf<Id> };
