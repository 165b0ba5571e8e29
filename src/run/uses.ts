// What became of each field behind the handler's door. These are members of a run's tools and traces.

/** One field of a tool, at any depth. */
export interface FieldUse {
  path: string;
  use: "forwarded" | "influences" | "ignored" | "not-seen";
  /** Where its value goes out, as in "query limit", or the one place that changes with it. */
  place?: string;
  /** JSON text of the value at that place when the field is left out. */
  whenMissing?: string;
  /** JSON text of the number that a copy of the arguments goes out with, whatever is sent for this field. */
  overwrittenWith?: string;
  /** Why it is `not-seen`. */
  reason?: NotSeenReason;
}

export type NotSeenReason =
  /** No handler ran on a valid value of the field. */
  | "not-run"
  /** No second call differed from one with this field in that field alone. */
  | "no-comparison"
  /** The handler ended in an error before any action. */
  | "stopped-early"
  /** Nothing changed with it, and the code may still use it, as on a back end's real answer. */
  | "no-change"
  /** The server ran one call's actions as part of another. */
  | "calls-mixed"
  /** The stand-in could not play the back end. */
  | "too-many-actions"
  | "unknown-protocol"
  | "certificate-refused";

/** What one call did with one field. */
export interface Use {
  path: string;
  /** The field's place. Absent where it has none, or where this call's value there could not be read. */
  place?: string;
  /** JSON text of what was at `place`. Absent where nothing was. */
  value?: string;
  /** The index, in the trace's `effects`, of the action that the other members speak of. */
  action?: number;
  /** The first sample that differs in this field alone, and has the same actions and reply. */
  sameAs?: string;
  /** The broken text that went out for it, such as "undefined". */
  garbled?: string;
  /** The syntax that its punctuation became part of. */
  unescaped?: "url" | "shell" | "replacement";
  /** How many items of a list went out, where the rest did not. */
  itemsKept?: number;
}

/** The place of a field that shows only in the tool's reply. */
export const REPLY = "reply";
