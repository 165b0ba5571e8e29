// Where the traces prove too little to pass a tool.
import { groupBy } from "../common/group.js";
import type { Caveat } from "../run/caveats.js";
import { DIRECT, type Notice, type Tool, type Trace } from "../run/types.js";
import { listNotice } from "../samples/generate.js";
import { BASE_AGAIN_SCENARIO, BASE_SCENARIO } from "../samples/types.js";
import { notice } from "../wording/wording.js";
import { unexercisedFields } from "./exercised.js";
import { answeredByState } from "./state-errors.js";

/** For the direct traces of one tool, which the server was to be sent. */
export function serverCoverage({ name: tool, mode }: Tool, traces: Trace[]): Caveat[] {
  const sent = traces.filter(({ outcome }) => outcome !== "skipped");
  const gaps = [...traces.flatMap(lostCall), ...sent.flatMap((trace) => failedBase(trace, mode))];
  if (mode !== "skipped" && sent.length === 0 && traces.length > 0 && gaps.length === 0)
    gaps.push(notice("nothing-sent"));
  if (gaps.length === 0) gaps.push(...withoutVerdict(traces));
  const caveats: Caveat[] = gaps.map((notice) => ({ tool, notice, inconclusive: true }));
  if (mode === "live" && sent.every((trace) => trace.mode !== undefined))
    caveats.push({ tool, notice: notice("nothing-live") });
  return caveats;
}

function withoutVerdict(traces: Trace[]): Notice[] {
  const byState = answeredByState(traces).filter(({ scenario }) => scenario !== BASE_AGAIN_SCENARIO);
  if (byState[0])
    return [notice("answered-by-state", { count: String(byState.length), detail: byState[0].detail ?? "" })];
  if (!traces.some(({ scenario }) => scenario === BASE_SCENARIO)) return [];
  const fields = unexercisedFields(traces.filter(({ outcome }) => outcome !== "skipped"));
  return listNotice(
    "fields-unexercised",
    fields.map((path) => path.slice(1)),
  );
}

function lostCall({ outcome, reply, detail, notice: why }: Trace): Notice[] {
  if (outcome === "skipped") return why && why.code !== "not-json" ? [why] : [];
  if (why?.code === "handler-ran") return [why];
  const isUndelivered = outcome === "error" && reply === undefined && detail !== undefined;
  return isUndelivered ? [notice("calls-lost", { detail })] : [];
}

/** Rejections prove nothing about a tool that takes no call at all. */
function failedBase(trace: Trace, toolMode: Tool["mode"]): Notice[] {
  const { scenario, outcome, sample, detail = "", mode = toolMode } = trace;
  if (scenario !== BASE_SCENARIO || outcome === "handled") return [];
  if (outcome !== "error") return [notice("base-failed", { sample })];
  return [mode === "sandbox" ? notice("sandbox-unseen", { detail }) : notice("base-unseen", { sample })];
}

/** One caveat for each layer, from the first sample of the tool that the layer gave no verdict on. */
export function layerCoverage(traces: Trace[]): Caveat[] {
  const failed = traces.filter(
    ({ via, evidence, outcome, valid }) =>
      via !== DIRECT &&
      (evidence === "wire" || (evidence === "validator" && outcome !== "handled")) &&
      (outcome === "crashed" || outcome === "timeout" || (outcome === "error" && valid !== false)),
  );
  return [...groupBy(failed, (trace) => trace.via)].map(([layer, [{ tool, sample, detail = "" }]]) => ({
    tool,
    notice: notice("layer-failed", { layer, sample, detail }),
    inconclusive: true,
  }));
}
