// A checker as the public `Input`: by itself, and inside any framework that takes a Standard Schema.
import { auditHook } from "./audit-hook.js";
import type { Checker, CheckVerdict } from "./checker.js";
import { NEEDS_ASYNC } from "./declarations/reading.js";
import { rejectionText } from "./rejection.js";
import { standardFaces, whenReady } from "./standard-schema.js";
import type { CheckResult, Input } from "./types.js";

export function inputOf<Args>(checker: Checker, tool?: string): Input<Args> {
  const audit = auditHook();

  function check(args: unknown, mayWait: boolean) {
    return whenReady(checker.validate(checker.correct(args), mayWait), (verdict: CheckVerdict) => {
      audit?.checked(args, verdict.ok ? verdict : undefined);
      const result = verdict.ok ? verdict : { ...verdict, message: rejectionText(tool, verdict.issues) };
      return result as CheckResult<Args>;
    });
  }

  const input: Input<Args> = {
    jsonSchema: checker.listSchema(),
    check(args) {
      const result = check(args, false);
      if (!(result instanceof Promise)) return result;
      result.catch(() => {});
      throw new TypeError(NEEDS_ASYNC);
    },
    checkAsync: async (args) => check(args, true),
    // One issue, since each framework joins several in a way of its own, and a model reads the result.
    ...standardFaces<Args>(checker.listSchema, (args) =>
      whenReady(check(args, true), (result) =>
        result.ok ? { value: result.value } : { issues: [{ message: result.message }] },
      ),
    ),
  };
  audit?.trustInput([input, input.jsonSchema], { ...checker.declaredWith, policy: checker.policy });
  return input;
}
