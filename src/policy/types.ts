/** What may be corrected. A key that is left out is undecided. */
export interface FieldPolicy {
  /** `default` fills the advertised default; `keep` leaves the field out. */
  onMissing?: "default" | "keep";
  /** `missing` treats null as omitted, except where the schema allows null. */
  onNull?: "keep" | "missing";
  onEmptyString?: "keep" | "missing";
  /** `convert` takes only exact JSON text of the declared type, and never where a string is allowed. */
  onQuoted?: "keep" | "convert";
  /** A schema that is open on purpose, such as a map, keeps its keys either way. */
  onUnknownKey?: "reject" | "drop";
}

export interface Policy extends FieldPolicy {
  /** Overrides by JSON Pointer, for a field and all below it. `*` stands for any item or key. */
  fields?: Record<string, FieldPolicy>;
}

export type PolicyKey = keyof FieldPolicy;

/** One thing that a policy did to a value. */
export interface Correction {
  /** A JSON Pointer into the arguments. */
  path: string;
  kind: "filled" | "converted" | "replaced" | "dropped";
  cause: PolicyKey;
  before?: unknown;
  after?: unknown;
}

/** Each key's choices, the library's default first. */
export const POLICY_CHOICES = {
  onMissing: ["default", "keep"],
  onNull: ["keep", "missing"],
  onEmptyString: ["keep", "missing"],
  onQuoted: ["keep", "convert"],
  onUnknownKey: ["reject", "drop"],
} as const;

export const POLICY_KEYS = Object.keys(POLICY_CHOICES) as PolicyKey[];
