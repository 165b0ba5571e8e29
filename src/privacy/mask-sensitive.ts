// Takes the values of sensitive fields out of a run, and out of the text that quotes them.
import { getOwn, mapValues } from "../json/value.js";
import type { ContractCase, Finding, Notice, Run, Tool, Trace } from "../run/types.js";
import { mayNamePassword } from "./credentials.js";
import { Masker } from "./masker.js";
import { MASKED_JSON } from "./secrets.js";
import {
  type IsSensitive,
  maskAdvertisedValues,
  maskFields,
  sensitiveFields,
  withPasswords,
} from "./sensitive.js";

/** A contract's `sensitive` pointers, by tool. */
export type SensitiveLists = Record<string, { sensitive: string[] }>;

/** These facts are a field's value, and are masked even where it is too short to search for. */
const VALUE_FACTS = new Set(["before", "after", "value", "default", "stated", "as", "expected", "received"]);

/** `defaults` are those of the sensitive fields. They are the server's own, and may turn up anywhere. */
export function withoutSensitiveValues(
  run: Run,
  lists?: SensitiveLists,
): { run: Run; defaults: Set<string> } {
  const sensitive = new Map(
    run.tools.map(({ name, inputSchema }) => [
      name,
      sensitiveFields(inputSchema, getOwn(lists, name)?.sensitive),
    ]),
  );
  const defaults = new Set<string>();
  const values = new SensitiveValues();
  const traces = run.traces.map((trace) => {
    const isSensitive = sensitive.get(trace.tool);
    const mayHavePassword =
      trace.origin === "given" && mayNamePassword(`${trace.made}${trace.sent}${trace.received}`);
    return values.takeFrom(trace, mayHavePassword ? withPasswords(isSensitive) : isSensitive);
  });
  // What a server printed before it died may come from any earlier call.
  const earlier = values.all();
  const maskNotice = (each: Notice) => (each.facts?.detail === undefined ? each : earlier.deep(each));
  const copy = {
    ...run,
    tools: run.tools.map((tool) => ({
      ...maskTool(tool, sensitive.get(tool.name), defaults),
      notices: tool.notices?.map(maskNotice),
    })),
    traces: traces.map((each) =>
      each.outcome === "crashed" ? { ...each, detail: earlier.deep(each.detail) } : each,
    ),
    findings: run.findings.map((each) =>
      maskFacts(values.maskIn(each, each.samples[0]), sensitive.get(each.tool ?? "")),
    ),
    notices: run.notices?.map(maskNotice),
    contract: run.contract && {
      ...run.contract,
      cases: run.contract.cases.map((each) =>
        maskCase(values.maskIn(each, each.sample), sensitive.get(each.tool)),
      ),
    },
  };
  return { run: copy, defaults };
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
      uses: trace.uses?.map((use) => ({ ...use, value: mask(use.value, use.path) })),
    };
    if (found.size === 0) return copy;
    const key = [...found].join("\0");
    const masker = this.#byValues.get(key) ?? new Masker(found, { inNames: false });
    this.#byValues.set(key, masker);
    this.#bySample.set(trace.sample, masker);
    return masker.deep(copy);
  }

  maskIn<Part>(part: Part, sample = ""): Part {
    return this.#bySample.get(sample)?.deep(part) ?? part;
  }

  all(): Masker {
    return new Masker(
      [...this.#byValues.keys()].flatMap((key) => key.split("\0")),
      { inNames: false },
    );
  }
}

function maskTool(tool: Tool, isSensitive: IsSensitive | undefined, defaults: Set<string>): Tool {
  if (isSensitive === undefined) return tool;
  return {
    ...tool,
    inputSchema: maskAdvertisedValues(tool.inputSchema, isSensitive, defaults),
    fields: tool.fields?.map((field) => ({
      ...field,
      whenMissing: field.whenMissing && maskFields(field.whenMissing, field.path, isSensitive, defaults),
    })),
  };
}

function maskCase(each: ContractCase, isSensitive: IsSensitive | undefined): ContractCase {
  return isSensitive && each.receive ? { ...each, receive: maskFields(each.receive, "", isSensitive) } : each;
}

function maskFacts(finding: Finding, isSensitive: IsSensitive | undefined): Finding {
  const { rule, facts, path } = finding;
  // A baseline's values are masked already, and say which change the mask covers.
  if (!facts || !path || !isSensitive?.(path) || rule === "baseline-changed") return finding;
  return {
    ...finding,
    facts: mapValues(facts, (fact, name) => (VALUE_FACTS.has(name) ? MASKED_JSON : fact)),
  };
}
