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
  /** Overrides by JSON Pointer. */
  fields?: Record<string, FieldPolicy>;
}
