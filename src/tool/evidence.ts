import { type Json, jsonType } from "../json/value.js";
import type { Corrected } from "../policy/correct.js";
import { Scope } from "../policy/scope.js";
import type { Policy } from "../policy/types.js";
import { SAMPLE_META } from "./audit-hook.js";
import type { Checker } from "./checker.js";
import { EVIDENCE_VERSION, type EvidenceReason, type EvidenceRecord } from "./evidence-record.js";
import type { Issue } from "./types.js";

const VERDICTS: Record<EvidenceReason, EvidenceRecord["verdict"]> = {
  valid: "handled",
  authorized: "handled",
  "invalid-arguments": "rejected",
  "not-authorized": "refused",
  "authorize-threw": "refused",
  "validator-threw": "error",
};

// The caller chooses ids and keys, and must not be able to fill a log with them.
const LONGEST_TEXT = 500;
const MAX_CHANGES = 1000;

export interface CallSummary {
  reason: EvidenceReason;
  corrected: Corrected | undefined;
  issues?: Issue[];
}

export interface CallOptions {
  /** Gets one record for each call, before its handler runs. It isn't waited for, and can't fail a call. */
  onEvidence?: (record: EvidenceRecord) => unknown;
  /** Gets what `authorize`, a refinement or `onEvidence` threw, which the caller is never shown. */
  onError?: (error: unknown) => unknown;
}

/** `meta` is the request's `_meta`. */
export type WriteEvidence = (outcome: CallSummary, meta: Record<string, unknown> | undefined) => void;

/** Undefined where nobody asked for evidence. */
export function evidenceWriter(
  tool: string,
  checker: Checker,
  options: CallOptions,
): WriteEvidence | undefined {
  const { onEvidence } = options;
  if (onEvidence === undefined) return undefined;
  const makeRecord = recordMaker(tool, checker);
  const report = (error: unknown) => reportError(options, error);
  return (outcome, meta) => ignoringFailure(() => onEvidence(makeRecord(outcome, meta)), report);
}

export function reportError({ onError }: CallOptions, error: unknown): void {
  ignoringFailure(() => onError?.(error));
}

async function ignoringFailure(action: () => unknown, onFailure: (error: unknown) => void = () => {}) {
  try {
    await action();
  } catch (error) {
    onFailure(error);
  }
}

function recordMaker(tool: string, checker: Checker) {
  const policyVersion = fingerprint(checker.policy);
  const typeOf = (value: unknown) => (value === undefined ? undefined : jsonType(value as Json));

  return (
    { reason, corrected, issues = [] }: CallSummary,
    meta: Record<string, unknown> | undefined,
  ): EvidenceRecord => {
    const sample = meta?.[SAMPLE_META];
    const masked = (path: string) =>
      checker.corrector.withoutCallerKeys(corrected?.value ?? {}, path).slice(0, LONGEST_TEXT);
    return {
      formatVersion: EVIDENCE_VERSION,
      id: typeof sample === "string" && sample.length <= LONGEST_TEXT ? sample : crypto.randomUUID(),
      time: new Date().toISOString(),
      tool,
      policyVersion,
      validator: checker.declaredWith.validator,
      verdict: VERDICTS[reason],
      reason,
      changes: (corrected?.changes ?? [])
        .slice(0, MAX_CHANGES)
        .map(({ path, kind, cause, before, after }) => ({
          path: masked(path),
          kind,
          cause,
          types: { before: typeOf(before), after: typeOf(after) },
        })),
      issues: issues.map(({ path, keyword, received }) => ({ path: masked(path), keyword, type: received })),
    };
  };
}

/** FNV-1a of the policy, whatever order it was written in. */
function fingerprint({ fields = {}, ...rules }: Policy): string {
  const overrides = Object.entries(fields).map(([path, each]) => path + Scope.of(each).signature);
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode([Scope.of(rules).signature, ...overrides.sort()].join())) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
