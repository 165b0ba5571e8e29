import { groupBy } from "../common/group.js";
import type { Run, Trace } from "../run/types.js";
import { secretsInCalls, secretsInRun } from "./discover.js";
import { callMasker } from "./mask-calls.js";
import { type SensitiveLists, withoutSensitiveValues } from "./mask-sensitive.js";
import { maskedPaths } from "./masked-paths.js";
import { Masker } from "./masker.js";
import { hasRandomPart } from "./random-text.js";
import { sampleValueTest } from "./sample-values.js";

/**
 * A copy of the run that is safe to show. Secrets are masked in every member, whether they are among
 * the `known` ones or found in the run itself. So are the values of sensitive fields.
 */
export function maskRun(run: Run, known: string[], lists?: SensitiveLists): Run {
  const { run: copy, defaults } = withoutSensitiveValues(run, lists);
  const inCalls = [...groupBy(run.traces, (trace) => trace.tool).values()].flatMap(secretsInCalls);
  const keys = inCalls.filter((text) => hasRandomPart(text));
  const masked = new Masker([...known, ...defaults, ...secretsInRun(run), ...keys]).deep(copy);
  // `?auth=basic` may be no secret at all. Such a word is masked where an action is quoted, and not in a schema or sample.
  const quoted = new Masker(inCalls, { inNames: false });
  const maskCall = callMasker(sampleValueTest(masked.traces.map((trace) => trace.sent)));
  return {
    ...masked,
    tools: masked.tools.map((tool) => ({ ...tool, fields: quoted.deep(tool.fields) })),
    traces: masked.traces.map((trace, index) => {
      const original = run.traces[index] as Trace;
      const paths = trace === original ? undefined : maskedPaths(changedTexts(original, trace));
      return Object.assign({ ...trace }, maskCall(trace), { uses: quoted.deep(trace.uses), masked: paths });
    }),
    findings: quoted.deep(masked.findings),
  };
}

function changedTexts(original: Trace, masked: Trace): (string | undefined)[] {
  return (["made", "received"] as const).flatMap((key) =>
    masked[key] === original[key] ? [] : [masked[key]],
  );
}
