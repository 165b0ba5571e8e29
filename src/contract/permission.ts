// What a trace shows about a business or permission check.
import { differences } from "../json/changes.js";
import { splitPointer } from "../json/pointer.js";
import type { Tool, Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";

const isLive = (trace: Trace, tool: Tool) => (trace.mode ?? tool.mode) === "live";

/** Undefined where the check, if there is one, was not seen to run. */
export function permissionOf(trace: Trace, tool: Tool): "refused" | "allowed" | undefined {
  const { outcome, reply, steps, effects = [] } = trace;
  if (outcome === "refused") return "refused";
  if (outcome !== "handled" && outcome !== "error") return undefined;
  if (isLive(trace, tool) && reply !== undefined) return reply === "success" ? "allowed" : "refused";
  if (outcome === "error") return undefined;
  // In the sandbox, a handler that asks another service for the caller's rights gets no true answer.
  if (reply !== undefined) return reply === "success" && effects.length === 0 ? "allowed" : undefined;
  return steps.some((step) => step.stage === "authorized" && step.verdict === "passed")
    ? "allowed"
    : undefined;
}

/** A refusal says nothing about permissions if the arguments were invalid too. */
export function isWellFormed({ valid, formatValid, steps }: Trace): boolean {
  const validated = steps.findLast((step) => step.stage === "validated");
  return validated ? validated.verdict === "passed" : valid === true && formatValid !== false;
}

/**
 * The success that tells a refusal from a server that fails every call: the same arguments from another
 * caller, or the same caller with one argument changed.
 */
export function controlFor(refusal: Trace, traces: Trace[], tool: Tool): Trace | undefined {
  const refused = sentValue(refusal.made);
  // If the refusal came before the handler, reaching the handler is enough. Otherwise the call must succeed.
  const succeeded = (trace: Trace) =>
    refusal.outcome === "refused"
      ? trace.outcome === "handled" && permissionOf(trace, tool) !== "refused"
      : isLive(trace, tool) && trace.reply === "success";
  const isControl = (trace: Trace) => {
    if (!succeeded(trace)) return false;
    const changed = new Set(
      differences(refused, sentValue(trace.made)).map(({ path }) => splitPointer(path)[0]),
    );
    if (trace.principal !== refusal.principal) return changed.size === 0;
    // In a stored run, the one argument that differs may be masked.
    return (
      changed.size === 1 || (changed.size === 0 && trace.origin === "case" && trace.masked !== undefined)
    );
  };
  return traces.find((trace) => trace.origin === "case" && isControl(trace)) ?? traces.find(isControl);
}
