import type { RequestId } from "../../mcp/types.js";
import type { Policy } from "../../policy/types.js";
import type { Step } from "../../run/types.js";
import type { AuditedCall, AuditHook, Checked, DeclaredWith } from "../../tool/audit-hook.js";
import { CANARY_PREFIX } from "../events.js";
import { calls, channel, enter, idOfCall, mode, textOf } from "./channel.js";
import { adoptDispatcher } from "./dispatchers.js";
import type { Framework } from "./framework.js";
import { trustedLookups } from "./message-path.js";
import type { Protocol } from "./sdk.js";

type Described = ReturnType<Framework["describe"]>;

/** The library's `registerTool` callbacks. */
export const trustedCallbacks = new WeakMap<object, DeclaredWith>();

export function describeLibraryTool({ validator, specimen }: DeclaredWith): Described {
  return { stack: { framework: "argproof", validator }, schema: specimen };
}

/** What `defineInput` made: its Standard Schemas, and the JSON Schemas that a low-level server lists. */
const inputs = new WeakMap<object, DeclaredWith & { policy: Policy }>();

/** `described`, with the library as its validator if the tool is registered or listed with a `defineInput`. */
export function withDefinedInput(described: Described, listedSchema: unknown): Described {
  const input = inputs.get(described.schema as object) ?? inputs.get(listedSchema as object);
  if (input === undefined) return described;
  return {
    stack: { ...described.stack, validator: "argproof", policy: input.policy },
    schema: input.specimen,
  };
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
  trustInput(schemas, declaredWith) {
    for (const schema of schemas) inputs.set(schema, declaredWith);
  },
  trustLookup: (lookup) => void trustedLookups.add(lookup),
  isCanary: (tool) => String(tool).startsWith(CANARY_PREFIX),
  checked: (args, passed) => reportValidation(calls.getStore(), args, passed),
  // A call with no id can't be reported, but its handler is intercepted all the same.
  currentCall: (sdkContext) => reporter(idOfCall(sdkContext)),
};

/** Where handler entry can't be seen, a validator's output is the nearest thing to it. */
function reportValidation(id: RequestId | undefined, args: unknown, passed: Checked | undefined): void {
  if (mode !== "sandbox" || id === undefined) return;
  channel.emit({
    type: "validator",
    id,
    library: "argproof",
    input: textOf(args),
    output: passed && textOf(passed.value),
  });
}

function reporter(id: RequestId | undefined): AuditedCall {
  const step = (stage: Step["stage"], more: object) => {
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
    enforced(sent, passed) {
      // `enforce` stands before the gate, which never sees a call that it rejects.
      if (!passed && id !== undefined) channel.emit({ type: "dispatched", id });
      step("enforced", { verdict: verdict(passed !== undefined) });
      if (passed?.changes.length) reportValidation(id, sent, passed);
    },
    validated: (passed, value) =>
      step("validated", { verdict: verdict(passed), value: passed ? textOf(value) : undefined }),
    authorized: (passed) => step("authorized", { verdict: verdict(passed) }),
    enter: (value, { input, authorize, handler }) =>
      enter(id, value, () => ({ input, handlers: [authorize, handler] })),
  };
}
