// One call: correct, validate, authorize, handle.
import { auditHook } from "./audit-hook.js";
import type { Checker, CheckVerdict } from "./checker.js";
import { type CallOptions, type CallSummary, evidenceWriter, reportError } from "./evidence.js";
import type { Output } from "./output.js";
import { rejectionText, uncheckedText } from "./rejection.js";
import { contextOf } from "./sdk.js";
import type { CallContext, ToolDefinition, ToolResult } from "./types.js";

/** A tool's definition, with its schemas compiled. */
export interface Prepared {
  definition: ToolDefinition<unknown, unknown, unknown>;
  checker: Checker;
  output: Output | undefined;
}

type Callback = (args: unknown, sdkContext: unknown) => Promise<ToolResult>;

export function errorResult(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

export function callbackOf(tool: Prepared, options: CallOptions): Callback {
  const { checker, output, definition } = tool;
  const { name, authorize, handler } = definition;
  const writeEvidence = evidenceWriter(name, checker, options);
  const record = (outcome: CallSummary, context: CallContext) => writeEvidence?.(outcome, context.meta);

  return async (args, sdkContext) => {
    const audit = auditHook()?.currentCall(sdkContext);
    const context = contextOf(sdkContext);
    let corrected: CallSummary["corrected"];
    let checked: CheckVerdict;
    try {
      corrected = checker.correct(args);
      if (corrected) audit?.corrected(corrected.value, corrected.changes);
      const pending = checker.validate(corrected, true);
      checked = pending instanceof Promise ? await pending : pending;
    } catch (error) {
      reportError(options, error);
      audit?.validated(false);
      record({ reason: "validator-threw", corrected }, context);
      return errorResult(uncheckedText(name));
    }
    if (!checked.ok) {
      audit?.validated(false);
      record({ reason: "invalid-arguments", corrected, issues: checked.issues }, context);
      return errorResult(rejectionText(name, checked.issues));
    }
    const { value } = checked;
    audit?.validated(true, value);

    if (authorize) {
      let answer: unknown;
      let reason: CallSummary["reason"] = "not-authorized";
      try {
        answer = await authorize(value, context);
      } catch (error) {
        reportError(options, error);
        reason = "authorize-threw";
      }
      audit?.authorized(answer === true);
      if (answer !== true) {
        record({ reason, corrected }, context);
        const why = typeof answer === "string" && answer !== "" ? answer : "The caller may not do this.";
        return errorResult(`The call to ${name} was refused. ${why}`);
      }
    }

    record({ reason: authorize ? "authorized" : "valid", corrected }, context);
    if (audit && !audit.enter(value, definition))
      return errorResult("argproof dry run: the handler did not run.");
    if (output === undefined) return handler(value, context) as ToolResult;
    const result = (await handler(value, context)) as ToolResult;
    const fault = output.faultOf(result);
    return fault ? errorResult(`${name} ran, but its result breaks its output schema: ${fault}.`) : result;
  };
}
