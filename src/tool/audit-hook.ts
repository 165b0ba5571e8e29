// How the library and an audit meet. Only a preloaded tap can install the hook, so no request can.
import type { Policy } from "../policy/types.js";

/** The `_meta` key of a tool's listing that publishes its policy. */
export const POLICY_META = "argproof/policy";
/** The `_meta` key of a request that carries the audit's sample id. */
export const SAMPLE_META = "argproof/sample";

export const HOOK_KEY = Symbol.for("argproof.tap");

/** What a tool's input was declared with. */
export interface DeclaredWith {
  validator: string;
  /** One of the schema library's own objects, from which an audit tells that library's version. */
  specimen?: object;
}

export interface Checked {
  value: unknown;
  changes: readonly { path: string; cause: string }[];
}

export interface AuditHook {
  /** `callback`, about to be given to `registerTool`, asks `enter` before it runs a handler. */
  trustCallback(callback: object, declaredWith: DeclaredWith): void;
  /** So does the `tools/call` handler just set on this low-level server, for the tools of these names. */
  trustDispatcher(server: object, tools: ReadonlyMap<string, DeclaredWith>): void;
  /** A tool that lists or is registered with one of `schemas` is checked by `defineInput`. */
  trustInput(schemas: object[], declaredWith: DeclaredWith & { policy: Policy }): void;
  /** Reports a check by `defineInput`, which can't tell what call it belongs to. `passed` is absent on a rejection. */
  checked(args: unknown, passed: Checked | undefined): void;
  /** `enforce` finds a server's request handlers with `lookup`, and runs none of the server's code before them. */
  trustLookup(lookup: object): void;
  /** Whether it is the throw-away tool with which the tap proves a dry run. It is in no listing. */
  isCanary(tool: unknown): boolean;
  /** The reporter of the call in progress. Take it before the first `await`. */
  currentCall(sdkContext: unknown): AuditedCall | undefined;
}

export interface AuditedCall {
  corrected(value: unknown, causes: Checked["changes"]): void;
  /** The verdict of `enforce`, which comes before the server's own validation. */
  enforced(sent: unknown, passed: Checked | undefined): void;
  validated(passed: boolean, value?: unknown): void;
  authorized(passed: boolean): void;
  /** Reports handler entry, and says whether the handler may run. */
  enter(value: unknown, tool: { input: unknown; authorize?: unknown; handler: unknown }): boolean;
}

export function auditHook(): AuditHook | undefined {
  return (globalThis as { [HOOK_KEY]?: AuditHook })[HOOK_KEY];
}
