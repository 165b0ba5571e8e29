/** What a generated sample tries. The name says nothing of validity: the reference validator decides that. */
export type Scenario =
  // The arguments as a whole, and the keys of any object.
  | "base"
  | "base-again"
  | "no-arguments"
  | "unknown-key"
  | "misspelled"
  | "missing"
  // Any field.
  | "valid"
  | "second-value"
  | "default"
  | "null"
  | "empty"
  | "zero"
  | "wrong-type"
  // Choices.
  | "true"
  | "false"
  | "quoted-true"
  | "quoted-false"
  | "enum-member"
  | "wrong-case"
  | "enum-miss"
  // Numbers.
  | "quoted-number"
  | "point-zero"
  | "fraction"
  | "big-integer"
  | "boolean-for-number"
  | "at-minimum"
  | "below-minimum"
  | "at-maximum"
  | "above-maximum"
  | "multiple-miss"
  | "between-bounds"
  | "large"
  | "seven-digits"
  // Strings.
  | "number-like"
  | "json-like"
  | "padded"
  | "object-for-string"
  | "at-min-length"
  | "too-short"
  | "at-max-length"
  | "too-long"
  | "pattern-miss"
  | "format-miss"
  | "letters-only"
  | "slash"
  | "url-punctuation"
  | "quotes"
  | "dollar-pattern"
  | "korean"
  | "korean-decomposed"
  | "emoji"
  | "time-offset"
  // Arrays and objects.
  | "json-text"
  | "scalar-for-array"
  | "two-items"
  | "at-min-items"
  | "too-few-items"
  | "at-max-items"
  | "too-many-items";

/** A value to put in one field. `label` ends the sample's id, where the scenario alone would not tell it apart. */
export interface Variation {
  scenario: Scenario;
  text: string;
  label?: string;
}
