// Where `enforce` or `guard` mends a finding's cause, with no change to the tool itself.
import type { Finding, Stack } from "../run/types.js";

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

export function remedyFor(
  { rule, variant = "", layer }: Finding,
  { framework, validator }: Stack,
): Remedy | undefined {
  const isLibrary = framework === "argproof" || validator === "argproof";
  if (layer !== undefined || isLibrary || NOT_MENDED.includes(variant)) return undefined;
  const by = framework === "sdk1" || framework === "sdk2" || framework === "low-level" ? "enforce" : "guard";
  if (MENDED_BY_REJECTING.includes(rule)) return { by };
  // On an McpServer, `enforce` leaves the filling to the tool's schema library.
  const fills = by === "guard" || framework === "low-level" || validator === "json-schema";
  return rule === "default-not-applied" && fills ? { by, policy: 'onMissing: "default"' } : undefined;
}
