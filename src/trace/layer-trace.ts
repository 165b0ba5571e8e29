// A sample's way through a validator or host, and from there on to the server.
import { parseExact, tryParseExact } from "../json/text.js";
import type { LayerObservation } from "../layers/pass-samples.js";
import type { Change, Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import type { Reference } from "../schema/reference.js";
import { notice } from "../wording/notice.js";
import { isCorrection } from "./behaviour.js";
import { changesBy } from "./changes.js";
import { emptyTrace } from "./empty-trace.js";

export function layerTrace(observation: LayerObservation, reference: Reference | undefined): Trace {
  const { sample, layer, passage, causeOf } = observation;
  const { outcome, output, corrected, detail } = passage;
  const trace = { ...emptyTrace(sample, layer.id, outcome), detail };
  if (outcome === "skipped") return trace;
  const isValidator = layer.kind === "validator";
  trace.evidence = isValidator ? "validator" : "wire";
  if (outcome === "handled") {
    if (isValidator) trace.received = output ?? "{}";
    else trace.sent = output;
    if (output !== sample.text) trace.changes = changesIn(sample.text, output, layer.id, reference);
    for (const change of trace.changes) change.cause ??= causeOf?.(change);
  }
  const value = trace.changes.some(isCorrection) ? output : corrected;
  if (value !== undefined) trace.steps.push({ layer: layer.id, stage: "corrected", value });
  if (isValidator && (outcome === "handled" || outcome === "rejected")) {
    const verdict = outcome === "handled" ? "passed" : "failed";
    trace.steps.push({ layer: layer.id, stage: "validated", verdict });
  }
  return trace;
}

/** A validator in front of a server stands for a gateway: its output is what goes on the wire. */
export function textPassedOn({ evidence, changes, made, sent, received }: Trace): string | undefined {
  if (evidence !== "validator") return sent;
  return changes.length === 0 ? made : received;
}

/** A layer's trace, continued with what the server did with the layer's output. */
export function continued(atLayer: Trace, atServer: Trace): Trace {
  if (atServer.outcome === "skipped")
    return { ...atLayer, mode: atServer.mode, notice: notice("not-forwarded") };
  const { sample, via, scenario, path, made, valid, formatValid } = atLayer;
  return {
    ...atServer,
    ...{ sample, via, scenario, path, made, valid, formatValid },
    steps: atLayer.steps.concat(atServer.steps),
    changes: atLayer.changes.concat(atServer.changes),
  };
}

function changesIn(made = "{}", output: string | undefined, layer: string, reference?: Reference): Change[] {
  if (tryParseExact(made) !== undefined)
    return changesBy(layer, parseExact(made), sentValue(output), reference);
  const [before, after] = [JSON.stringify(made), output ?? "{}"];
  return [{ path: "", kind: "converted", layer, before, after, cause: "repaired JSON" }];
}
