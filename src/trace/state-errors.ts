// A server with state may answer most samples with "already exists" or "rate limit", whatever their arguments.
import type { Trace } from "../run/types.js";
import { sentValue } from "../run/values.js";
import { BASE_AGAIN_SCENARIO, BASE_SCENARIO } from "../samples/types.js";
import { CallEffects } from "./effects/call-effects.js";

const KNOWN_STATE_ERROR = /rate.?limit|too many requests|already exists/i;

/** Numbers vary, as in "try again in 59 s". */
const gist = (error: string | undefined) => error?.replace(/\d+/g, "#");

/**
 * The traces of one tool whose only evidence is such an error. The base is sent first and last, so an error
 * that it gets the second time comes from the state. Among given samples, only the error's words can tell.
 */
export function answeredByState(traces: Trace[]): Trace[] {
  const failed = traces.filter(({ outcome, reply }) => outcome === "error" && reply !== undefined);
  const base = traces.find(({ scenario }) => scenario === BASE_SCENARIO);
  if (base === undefined) return failed.filter(({ detail = "" }) => KNOWN_STATE_ERROR.test(detail));
  const again = traces.find(({ scenario }) => scenario === BASE_AGAIN_SCENARIO);
  if (again === undefined || base.reply !== "success") return [];
  if (failed.includes(again)) return failed.filter(({ detail }) => gist(detail) === gist(again.detail));
  // A handler that finds its file already there may skip the work, and with it a check, yet reply as before.
  if (again.reply !== "success" || !savesAValue(base) || savesAValue(again)) return [];
  const skipped = traces.filter(({ repliedLike, evidence }) => repliedLike && evidence === "response");
  return skipped.length > 0 ? [...skipped, again] : [];
}

function savesAValue({ effects = [], sent = "{}" }: Trace): boolean {
  const writes = effects.filter(({ target }) => target.startsWith("write "));
  return new CallEffects(writes, sent).contains(sentValue(sent));
}
