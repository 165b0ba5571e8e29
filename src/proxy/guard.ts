// `argproof guard`: the library's check in front of a server in any language.
import { InputError, messageOf } from "../common/errors.js";
import type { Policies } from "../contract/read.js";
import { CANARY_PREFIX, TAP_FILE } from "../tap/events.js";
import { Enforcer } from "../tool/enforcer.js";
import type { EvidenceRecord } from "../tool/evidence-record.js";
import { GuardFilters } from "./guard-filters.js";
import { appendTo, type LogKind } from "./log-file.js";
import { type Ending, relay } from "./relay.js";
import { openUpstream, type ProxiedServer } from "./upstream.js";

export interface GuardOptions {
  policies?: Policies | undefined;
  /** The file to append evidence records to. */
  evidence?: string | undefined;
  warn(problem: string): void;
}

const EVIDENCE_LOG: LogKind = {
  name: "an evidence log",
  opening: /^\s*\{.*"formatVersion"\s*:\s*\d+\s*,\s*"id"/,
};

export async function guard(
  target: ProxiedServer,
  { policies, evidence, warn }: GuardOptions,
): Promise<Ending> {
  const log = evidence === undefined ? undefined : openEvidenceLog(evidence, warn);
  const enforcer = new Enforcer({ ...policies, onEvidence: log?.add, warn });
  // An audit that starts the guard proves its dry run with a throw-away tool, which is in no listing.
  const isAudited = process.env[TAP_FILE] !== undefined;
  const passesUnlisted = (tool: unknown) => isAudited && String(tool).startsWith(CANARY_PREFIX);
  try {
    return await relay(await openUpstream(target), new GuardFilters(enforcer, { passesUnlisted, warn }));
  } finally {
    log?.flush();
  }
}

/** Records are written once their calls are on their way, so that the disk adds nothing to a round trip. */
function openEvidenceLog(path: string, warn: (problem: string) => void) {
  const problemOf = (error: unknown) => `Can't write evidence to ${path}: ${messageOf(error)}.`;
  try {
    appendTo(path, EVIDENCE_LOG, () => "");
  } catch (error) {
    throw new InputError(problemOf(error));
  }
  let lines = "";
  let lastProblem = "";
  function flush(): void {
    try {
      if (lines !== "") appendTo(path, EVIDENCE_LOG, () => lines);
      lastProblem = "";
    } catch (error) {
      if (problemOf(error) !== lastProblem) warn(`${problemOf(error)} Calls are still checked.`);
      lastProblem = problemOf(error);
    }
    lines = "";
  }
  function add(record: EvidenceRecord): void {
    if (lines === "") setImmediate(flush);
    lines += `${JSON.stringify(record)}\n`;
  }
  return { add, flush };
}
