import type { Dialect } from "../../../schema/dialect.js";

export type Counted = "tools" | "optional-fields" | "union-fields";
export type Measured = "fields" | "levels" | "enum-values" | "characters" | "long-enum-characters";
export type PatternFeature = "look-around" | "back-reference" | "word-boundary";

/** The kinds of restriction, each with the settings that a profile gives it. */
export interface Settings {
  "tool-name": { pattern: RegExp };
  "field-name": { pattern: RegExp };
  /** Without a dialect, the schema's own. */
  "meta-schema": { dialect?: Dialect };
  "root-keyword": { keywords: string[] };
  "root-keyword-removed": { keywords: string[] };
  keyword: { keywords: string[] };
  "unknown-keyword": { known: string[] };
  "optional-field": object;
  "open-object": object;
  "empty-object": object;
  "type-list": object;
  "enum-member": { types: string[] };
  format: { known: string[] };
  pattern: { features: PatternFeature[] };
  tuple: object;
  "no-items": { visits: string[] };
  "min-items": { max: number };
  recursion: object;
  "external-ref": object;
  "anyof-siblings": object;
  "allof-members": object;
  size: { of: Measured; max: number };
  "request-size": { of: Counted; max: number };
}

export type Kind = keyof Settings;

export interface Provenance {
  /** `read`: the vendor's own page or code. `copied`: its text, stored by others. `reported`: a bug report. */
  evidence: "read" | "copied" | "reported";
  source: string;
  /** The day on which the source was consulted. */
  date: string;
}

export type Restriction<K extends Kind = Kind> = { [P in K]: { kind: P } & Settings[P] & Provenance }[K];
