import type { Correction } from "../policy/types.js";

export const EVIDENCE_VERSION = 1;

/** What became of one call. It contains paths, types and fixed words, and never a value. */
export interface EvidenceRecord {
  formatVersion: typeof EVIDENCE_VERSION;
  /** The sample id, where an audit sent one in `_meta`; otherwise a random one. */
  id: string;
  /** In ISO 8601. */
  time: string;
  tool: string;
  /** A fingerprint of the tool's policy. It changes when the policy does. */
  policyVersion: string;
  /** What the input was declared with: "zod4", "json-schema", or another Standard Schema vendor. */
  validator: string;
  /** `handled` got to handler entry. The others never did. */
  verdict: "handled" | "rejected" | "refused" | "error";
  reason: EvidenceReason;
  /** What the policy corrected, before validation. In a path, a map's key is `*`, and an unknown key begins with `?`. */
  changes: (Pick<Correction, "path" | "kind" | "cause"> & { types: { before?: string; after?: string } })[];
  /** Why it was rejected: the keyword that was broken, and the JSON type that came, if any did. */
  issues: { path: string; keyword: string; type?: string }[];
}

export type EvidenceReason =
  /** `handled`: it passed validation, and the tool has no `authorize`. */
  | "valid"
  /** `handled`: it passed validation and `authorize`. */
  | "authorized"
  /** `rejected` */
  | "invalid-arguments"
  /** `refused`, after it passed validation. */
  | "not-authorized"
  | "authorize-threw"
  /** `error`: a refinement or transform threw. */
  | "validator-threw";
