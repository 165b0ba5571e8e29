import type { RequestId } from "../../mcp/types.js";
import type { AuditedCall, AuditHook, DeclaredWith } from "../../tool/audit-hook.js";
import { channel, enter, idOfCall, textOf } from "./channel.js";
import { adoptDispatcher } from "./dispatchers.js";
import type { Framework } from "./framework.js";
import type { Protocol } from "./sdk.js";

/** The library's `registerTool` callbacks. */
export const trustedCallbacks = new WeakMap<object, DeclaredWith>();

export function describeLibraryTool({
  validator,
  specimen,
}: DeclaredWith): ReturnType<Framework["describe"]> {
  return { stack: { framework: "argproof", validator }, schema: specimen };
}

export const libraryHook: AuditHook = {
  trustCallback(callback, declaredWith) {
    trustedCallbacks.set(callback, declaredWith);
  },
  trustDispatcher(server, tools) {
    adoptDispatcher({
      protocol: server as Protocol,
      passesContext: true,
      intercept: (name) => (tools.has(name) ? undefined : "own-dispatcher"),
      describe(name) {
        const declaredWith = tools.get(name);
        return declaredWith ? describeLibraryTool(declaredWith) : { stack: { framework: "low-level" } };
      },
    });
  },
  // A call with no id can't be reported, but its handler is intercepted all the same.
  currentCall: (sdkContext) => reporter(idOfCall(sdkContext)),
};

function reporter(id: RequestId | undefined): AuditedCall {
  const step = (stage: "corrected" | "validated" | "authorized", more: object) => {
    if (id !== undefined) channel.emit({ type: "step", id, stage, ...more });
  };
  const verdict = (passed: boolean) => (passed ? "passed" : "failed");
  return {
    corrected(value, causes) {
      step("corrected", {
        value: textOf(value),
        causes: Object.fromEntries(causes.map((each) => [each.path, each.cause])),
      });
    },
    validated: (passed, value) =>
      step("validated", { verdict: verdict(passed), value: passed ? textOf(value) : undefined }),
    authorized: (passed) => step("authorized", { verdict: verdict(passed) }),
    enter: (value) => enter(id, value),
  };
}
