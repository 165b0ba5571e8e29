// Where the traces prove too little to pass a tool.
import { groupBy } from "../common/group.js";
import type { Caveat } from "../run/caveats.js";
import { DIRECT, type Notice, type Tool, type Trace } from "../run/types.js";
import { listNotice } from "../samples/generate.js";
import { BASE_AGAIN_SCENARIO, BASE_SCENARIO } from "../samples/types.js";
import { notice } from "../wording/notice.js";
import { unexercisedFields } from "./exercised.js";
import { answeredByState } from "./state-errors.js";
import { isStalled, isWorking } from "./working-base.js";

const MOST_LINES = 4;

/** For the direct traces of one tool, which the server was to be sent. */
export function serverCoverage({ name: tool, mode }: Tool, traces: Trace[]): Caveat[] {
  const sent = traces.filter(({ outcome }) => outcome !== "skipped");
  const gaps = [...traces.flatMap(lostCall), ...sent.flatMap((trace) => failedBase(trace, mode))];
  if (mode !== "skipped" && sent.length === 0 && traces.length > 0 && gaps.length === 0)
    gaps.push(notice("nothing-sent"));
  if (gaps.length === 0) gaps.push(...withoutVerdict(traces));
  const caveats: Caveat[] = gaps.map((notice) => ({ tool, notice, inconclusive: true }));
  if (gaps.length === 0) caveats.push(...alwaysStalled(sent).map((notice) => ({ tool, notice })));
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

/** What reached the handler was checked, but nothing is known of what the handler does with it. */
function alwaysStalled(traces: Trace[]): Notice[] {
  const base = traces.find(({ scenario }) => scenario === BASE_SCENARIO);
  if (base === undefined || !isStalled(base) || traces.some(isWorking)) return [];
  return [notice("handler-stalled", { detail: firstLines(base.detail) })];
}

/** An error may go on to list hundreds of values. It is cut between lines, so that a secret stays whole for the masker. */
function firstLines(error = ""): string {
  const lines = error.split("\n");
  return lines.length > MOST_LINES ? `${lines.slice(0, MOST_LINES).join("\n")} …` : error;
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
