// Sends samples through validators and hosts, and from there on to the server.

import { groupBy } from "../common/group.js";
import { parseExact, tryParseExact } from "../json/text.js";
import type { Layers } from "../layers/layers.js";
import type { Passage } from "../layers/passage.js";
import type { ListedTool } from "../mcp/server-spec.js";
import type { AuditedTool } from "../rules/rule.js";
import type { Change, Layer, Notice, Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import type { Sample } from "../samples/types.js";
import type { Reference } from "../schema/reference.js";
import { isCorrection } from "../trace/behaviour.js";
import { changesBy, startTrace } from "../trace/start.js";
import { notice } from "../wording/wording.js";
import { type Forward, forwardOnce } from "./forward.js";

export interface ThroughOptions {
  /** Absent where there is no server. */
  forward?: Forward;
  /** What the server has been sent already. */
  direct?: Trace[];
}

export interface Through {
  layers: Layer[];
  traces: Trace[];
  /** By tool: the layers that gave no verdict, which leaves the tool inconclusive. */
  notices: Map<string, Notice[]>;
}

export async function traceThrough(
  layers: Layers,
  tools: (AuditedTool & { listed: ListedTool })[],
  samples: Sample[],
  options: ThroughOptions,
): Promise<Through> {
  const byTool = groupBy(samples, (sample) => sample.tool);
  const groups = tools
    .map((tool) => ({ ...tool, samples: byTool.get(tool.listed.name) ?? [] }))
    .filter((group) => group.samples.length > 0);
  const batches = groups.map(({ listed, samples }) => ({
    tool: listed,
    texts: samples.map(({ text }) => text),
  }));

  const results = await layers.pass(batches);
  const traces = results.flatMap(({ layer, passages }, place) =>
    groups.flatMap(({ samples, reference }, group) =>
      samples.map((sample, index) => {
        const trace = startTrace(sample, layer.id, reference);
        notePassage(trace, passages[group]?.[index] as Passage, layer, reference);
        for (const change of trace.changes) change.cause ??= layers.each[place]?.causeOf?.(change);
        return trace;
      }),
    ),
  );
  const notices = failures(traces);
  if (options.forward) await forwardOnce(traces, options.forward, options.direct ?? []);
  return { layers: results.map((result) => result.layer), traces, notices };
}

function notePassage(trace: Trace, passage: Passage, layer: Layer, reference: Reference | undefined): void {
  const { outcome, output, corrected, detail } = passage;
  const isValidator = layer.kind === "validator";
  trace.outcome = outcome;
  trace.detail = detail;
  if (outcome === "skipped") return;
  trace.evidence = isValidator ? "validator" : "wire";
  if (outcome === "handled") {
    if (isValidator) trace.received = output ?? "{}";
    else trace.sent = output;
    if (output !== trace.made) trace.changes = changesIn(trace.made, output, layer.id, reference);
  }
  const value = trace.changes.some(isCorrection) ? output : corrected;
  if (value !== undefined) trace.steps.push({ layer: layer.id, stage: "corrected", value });
  if (isValidator && (outcome === "handled" || outcome === "rejected")) {
    trace.steps.push({
      layer: layer.id,
      stage: "validated",
      verdict: outcome === "handled" ? "passed" : "failed",
    });
  }
}

function changesIn(made = "{}", output: string | undefined, layer: string, reference?: Reference): Change[] {
  if (tryParseExact(made) !== undefined)
    return changesBy(layer, parseExact(made), sentValue(output), reference);
  const [before, after] = [JSON.stringify(made), output ?? "{}"];
  return [{ path: "", kind: "converted", layer, before, after, cause: "repaired JSON" }];
}

/** One notice for each tool and layer, from the first sample that the layer should have had a verdict on. */
function failures(traces: Trace[]): Map<string, Notice[]> {
  const notices = new Map<string, Notice[]>();
  for (const { tool, via: layer, sample, outcome, valid, detail = "" } of traces) {
    const failed = outcome === "crashed" || outcome === "timeout" || (outcome === "error" && valid !== false);
    const known = notices.get(tool) ?? [];
    if (!failed || known.some(({ facts }) => facts?.layer === layer)) continue;
    notices.set(tool, [...known, notice("layer-failed", { layer, sample, detail })]);
  }
  return notices;
}
