import { groupBy } from "../common/group.js";
import { getOwn, mapValues } from "../json/value.js";
import type { ContractCase, Finding, Notice, Run, Tool, Trace } from "../run/types.js";
import { secretsInRun } from "./discover.js";
import { maskCall } from "./mask-calls.js";
import { maskedPaths } from "./masked-paths.js";
import { Masker } from "./masker.js";
import { sampleValueTest } from "./sample-values.js";
import { MASKED_JSON } from "./secrets.js";
import {
  type IsSensitive,
  maskAdvertisedValues,
  maskFields,
  sensitiveFields,
  withPasswords,
} from "./sensitive.js";

/** The facts that are a field's value. */
const VALUE_FACTS = new Set(["before", "after", "value", "default", "expected", "received"]);

/** A copy of the run that is safe to show. Secrets are masked in every member, and so are sensitive fields' values. */
export function maskRun(run: Run, secrets: string[], agreed?: Record<string, { sensitive: string[] }>): Run {
  const sensitive = new Map(
    run.tools.map(({ name, inputSchema }) => [
      name,
      sensitiveFields(inputSchema, getOwn(agreed, name)?.sensitive),
    ]),
  );
  const values = new SensitiveValues();
  const traces = run.traces.map((trace) =>
    values.takeFrom(
      trace,
      trace.origin === "given" ? withPasswords(sensitive.get(trace.tool)) : sensitive.get(trace.tool),
    ),
  );
  // What a server printed before it died may come from any earlier call.
  const earlier = values.all();
  const maskNotice = (each: Notice) => (each.facts?.detail === undefined ? each : earlier.deep(each));
  const maskTool = (tool: Tool, isSensitive = sensitive.get(tool.name)): Tool => ({
    ...tool,
    inputSchema: isSensitive ? maskAdvertisedValues(tool.inputSchema, isSensitive) : tool.inputSchema,
    notices: tool.notices?.map(maskNotice),
  });
  const maskCase = (each: ContractCase, isSensitive = sensitive.get(each.tool)) =>
    isSensitive && each.receive ? { ...each, receive: maskFields(each.receive, "", isSensitive) } : each;
  const masked = new Masker([...secrets, ...secretsInRun(run)]).deep<Run>({
    ...run,
    tools: run.tools.map((tool) => maskTool(tool)),
    traces: traces.map((each) =>
      each.outcome === "crashed" ? { ...each, detail: earlier.deep(each.detail) } : each,
    ),
    findings: run.findings.map((each) => maskFacts(each, sensitive.get(each.tool ?? ""), values)),
    notices: run.notices?.map(maskNotice),
    contract: run.contract && { ...run.contract, cases: run.contract.cases.map((each) => maskCase(each)) },
  });
  return { ...masked, traces: finished(masked.traces, run.traces) };
}

/** What the sensitive fields of each sample contained, since an error or a finding may quote it. */
class SensitiveValues {
  readonly #bySample = new Map<string, Masker>();
  /** Most samples share their values. */
  readonly #byValues = new Map<string, Masker>();

  /** A copy of the trace without those values. */
  takeFrom(trace: Trace, isSensitive: IsSensitive | undefined): Trace {
    if (isSensitive === undefined) return trace;
    const found = new Set<string>();
    const mask = (text: string | undefined, at = "") => text && maskFields(text, at, isSensitive, found);
    const copy = {
      ...trace,
      made: mask(trace.made),
      sent: mask(trace.sent),
      received: mask(trace.received),
      steps: trace.steps.map((step) => ({ ...step, value: mask(step.value) })),
      changes: trace.changes.map((each) => ({
        ...each,
        before: mask(each.before, each.path),
        after: mask(each.after, each.path),
      })),
    };
    if (found.size === 0) return copy;
    const key = [...found].join("\0");
    const masker = this.#byValues.get(key) ?? new Masker(found, { inNames: false });
    this.#byValues.set(key, masker);
    this.#bySample.set(trace.sample, masker);
    return masker.deep(copy);
  }

  of(sample = ""): Masker | undefined {
    return this.#bySample.get(sample);
  }

  all(): Masker {
    return new Masker(
      [...this.#byValues.keys()].flatMap((key) => key.split("\0")),
      { inNames: false },
    );
  }
}

function maskFacts(finding: Finding, isSensitive: IsSensitive | undefined, values: SensitiveValues): Finding {
  const { facts, path, samples } = finding;
  if (facts === undefined) return finding;
  // A baseline's values are masked already, and say which change the mask covers.
  const isValue = (name: string) => VALUE_FACTS.has(name) && finding.rule !== "baseline-changed";
  const mask = (fact: string, name: string) =>
    isValue(name) && path && isSensitive?.(path) ? MASKED_JSON : (values.of(samples[0])?.text(fact) ?? fact);
  return { ...finding, facts: mapValues(facts, mask) };
}

function finished(traces: Trace[], originals: Trace[]): Trace[] {
  const isSamples = new Map(
    [...groupBy(traces, (trace) => trace.tool)].map(([tool, own]) => [
      tool,
      sampleValueTest(own.map(({ sent }) => sent)),
    ]),
  );
  return traces.map((trace, index) => {
    const changed = (["made", "received"] as const).filter((key) => trace[key] !== originals[index]?.[key]);
    const masked = maskedPaths(changed.map((key) => trace[key]));
    return { ...trace, ...maskCall(trace, isSamples.get(trace.tool) as (text: string) => boolean), masked };
  });
}
