import type { AuditOptions, RunKind } from "./inputs/options.js";
import type { Run } from "./run/types.js";

export { InputError } from "./common/errors.js";
export type { AuditOptions } from "./inputs/options.js";
export type * from "./run/types.js";
export { type FailOn, type Verdict, verdictOf } from "./run/verdict.js";
export type { GivenSample } from "./samples/types.js";

/** Sends samples to a server in the safest mode that works, and judges what its handlers would get. */
export function audit(options: AuditOptions = {}): Promise<Run> {
  return run("audit", options);
}

/** Judges the schemas only, and sends no `tools/call`. */
export function lint(options: AuditOptions = {}): Promise<Run> {
  return run("lint", options);
}

/** Sends the same samples through each layer of `through`, and on to the server if there is one. */
export function compare(options: AuditOptions): Promise<Run> {
  return run("compare", options);
}

/** A test file that only imports this module loads none of the work. */
async function run(kind: RunKind, options: AuditOptions): Promise<Run> {
  return (await import("./audit/audit.js")).runAudit(kind, options);
}
