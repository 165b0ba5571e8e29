// A remote server shows nothing of its inside, so its rows rest on replies, or say what they would need.
import { shellLine } from "../../common/shell.js";
import { lastKey, valueAt } from "../../json/pointer.js";
import { isObject } from "../../json/value.js";
import type { Boundary, Run, Tool, Trace } from "../../run/types.js";
import { type IndexedRun, notChecked, type RowResult } from "./indexed-run.js";

const INVALID_PARAMS = -32602;
const ABOUT_ARGUMENTS = /validation|invalid (argument|param|input)/i;
const COMPLAINT = /invalid|required|expected|must|should|missing|unknown|unrecogni[sz]ed|not allowed|too /i;
const MOST_TOOLS_NAMED = 10;

/** The invalid samples that a live handler answered with a validation error, while a valid sibling succeeded. */
export function rejectedByReply(indexed: IndexedRun): Set<Trace> {
  const callerOf = ({ tool, principal }: Trace) => JSON.stringify([tool, principal]);
  const live = indexed.direct.filter((trace) => indexed.modeOf(trace) === "live");
  const working = new Set(live.filter(({ valid, reply }) => valid && reply === "success").map(callerOf));
  return new Set(
    live.filter((trace) => working.has(callerOf(trace)) && isValidationError(trace, indexed.toolOf(trace))),
  );
}

/** Any other error, such as a crash in the handler, may mean that the value got in. */
function isValidationError(trace: Trace, { inputSchema }: Tool): boolean {
  const { outcome, evidence, reply, errorCode, detail = "", path = "" } = trace;
  if (outcome !== "error" || evidence !== "response" || reply === undefined) return false;
  if (errorCode === INVALID_PARAMS || ABOUT_ARGUMENTS.test(detail)) return true;
  const properties = valueAt(inputSchema, "/properties");
  const fields = new Set([lastKey(path), ...Object.keys(isObject(properties) ? properties : {})]);
  return COMPLAINT.test(detail) && (detail.match(/[\p{L}\d_-]+/gu) ?? []).some((word) => fields.has(word));
}

export const isRemote = ({ source }: Run) => /^https?:\/\//i.test(source.label);

/** Where samples of a remote server were not sent, names the flags that would send them. */
export function withLiveFlags(result: RowResult, boundary: Boundary, run: Run): RowResult {
  const unsent = result.traces.filter(({ outcome }) => outcome === "skipped");
  if (!isRemote(run) || result.status !== "not-checked" || unsent.length === 0) return result;
  const generated = new Set(unsent.filter(({ origin }) => origin === "generated").map(({ tool }) => tool));
  const tools = [...new Set(unsent.map(({ tool }) => tool))];
  const words = tools
    .slice(0, MOST_TOOLS_NAMED)
    .flatMap((tool) => [generated.has(tool) ? "--live-generated" : "--live", tool]);
  const flags = shellLine(words) + (tools.length > MOST_TOOLS_NAMED ? " …" : "");
  // Replies can show a rejection or a refusal, and never what the handler received.
  return notChecked(boundary === 3 || boundary === 5 ? "row-needs-live" : "row-needs-live-and-log", unsent, {
    flags,
  });
}
