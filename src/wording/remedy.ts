// Where `enforce` or `guard` mends a finding's cause, with no change to the tool itself.
import type { Finding, Stack, Trace } from "../run/types.js";

export interface Remedy {
  by: "enforce" | "guard";
  /** The policy that it takes, as in `onQuoted: "convert"`. Absent where rejecting is enough. */
  policy?: string;
}

/** The variants that arise from a valid call, which neither of them changes. */
const NOT_MENDED = ["format", "parsed"];
const MENDED_BY_REJECTING = [
  "invalid-accepted",
  "invalid-succeeded",
  "invalid-replaced",
  "meaning-changed",
  "value-converted",
  "key-dropped",
  "wrong-error-channel",
];

export function enforcerFor({ framework }: Stack): Remedy["by"] {
  return framework === "sdk1" || framework === "sdk2" || framework === "low-level" ? "enforce" : "guard";
}

/** Whether no validator of the tool is known, and one at its door would turn the finding's sample away. */
export function mendedByValidating(finding: Finding, stack: Stack, example?: Trace): boolean {
  if (stack.validator !== undefined || finding.layer !== undefined) return false;
  // A required field that was left out, and filled in.
  if (finding.rule === "default-hidden") return example?.valid === false;
  return MENDED_BY_REJECTING.includes(finding.rule) && remedyFor(finding, stack) !== undefined;
}

export function remedyFor({ rule, variant = "", layer }: Finding, stack: Stack): Remedy | undefined {
  const { framework, validator } = stack;
  const isLibrary = framework === "argproof" || validator === "argproof";
  if (layer !== undefined || isLibrary || NOT_MENDED.includes(variant)) return undefined;
  const by = enforcerFor(stack);
  if (MENDED_BY_REJECTING.includes(rule)) return { by };
  // On an McpServer, `enforce` leaves the filling to the tool's schema library.
  const fills = by === "guard" || framework === "low-level" || validator === "json-schema";
  return rule === "default-not-applied" && fills ? { by, policy: 'onMissing: "default"' } : undefined;
}
