// One call: correct, validate, authorize, handle.
import { auditHook } from "./audit-hook.js";
import type { Prepared } from "./define.js";
import { evidenceMaker, type Outcome } from "./evidence.js";
import type { EvidenceRecord } from "./evidence-record.js";
import { rejectionText } from "./rejection.js";
import { Context } from "./sdk.js";
import type { CallContext, CheckResult, ToolResult } from "./types.js";

export interface CallOptions {
  /** Gets one record for each call, before its handler runs. It isn't waited for, and can't fail a call. */
  onEvidence?: (record: EvidenceRecord) => unknown;
  /** Gets what `authorize`, a refinement or `onEvidence` threw, which the caller is never shown. */
  onError?: (error: unknown) => unknown;
}

type Callback = (args: unknown, sdkContext: unknown) => Promise<ToolResult>;

export function errorResult(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

export function callbackOf(tool: Prepared, { onEvidence, onError }: CallOptions): Callback {
  const { checker, output, definition } = tool;
  const { name, authorize, handler } = definition;
  const makeEvidence = onEvidence && evidenceMaker(tool);
  const report = (error: unknown) => ignoringFailure(() => onError?.(error));

  function record(outcome: Outcome, context: CallContext): void {
    if (makeEvidence) ignoringFailure(() => onEvidence(makeEvidence(outcome, context)), report);
  }

  return async (args, sdkContext) => {
    const audit = auditHook()?.currentCall(sdkContext);
    const context = new Context(sdkContext);
    let corrected: Outcome["corrected"];
    let checked: CheckResult<unknown>;
    try {
      corrected = checker.correct(args);
      if (corrected) audit?.corrected(corrected.value, corrected.changes);
      const pending = checker.validate(corrected, true);
      checked = pending instanceof Promise ? await pending : pending;
    } catch (error) {
      report(error);
      audit?.validated(false);
      record({ reason: "validator-threw", corrected }, context);
      return errorResult(`The arguments for ${name} could not be checked. The tool did not run.`);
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
      let reason: Outcome["reason"] = "not-authorized";
      try {
        answer = await authorize(value, context);
      } catch (error) {
        report(error);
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
    if (audit && !audit.enter(value)) return errorResult("argproof dry run: the handler did not run.");
    if (output === undefined) return handler(value, context);
    const result = await handler(value, context);
    const fault = output.faultOf(result);
    return fault ? errorResult(`${name} ran, but its result breaks its output schema: ${fault}.`) : result;
  };
}

function ignoringFailure(action: () => unknown, onFailure: (error: unknown) => void = () => {}): void {
  try {
    const result = action();
    if (typeof (result as PromiseLike<unknown> | undefined)?.then === "function") {
      (result as PromiseLike<unknown>).then(undefined, onFailure);
    }
  } catch (error) {
    onFailure(error);
  }
}
