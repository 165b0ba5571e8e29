// A suppression names one finding. It has no line number and no value, so it outlives edits to the server.
import { isListingRule } from "../acceptance/listing-rules.js";
import { isRemote } from "../acceptance/rows/remote.js";
import { DIRECT, type Finding, type Run, SEVERITIES, type Severity } from "../run/types.js";
import { callsServer, uncheckedTools } from "../run/verdict.js";

export interface Suppression {
  /** The server's name in a host's config, where it was started from one. */
  server?: string;
  tool?: string;
  path?: string;
  /** Only for a finding that has no `path`. */
  schemaPath?: string;
  rule: string;
  layer?: string;
  /** A finding that has grown worse than this is a new one. */
  severity: Severity;
  /** How it was found, where that was not the usual way, so that a like run can show it fixed. */
  mode?: "dry-run" | "live";
  /** The user's own note. */
  reason?: string;
}

/** The members that tell one finding from another, in the order that the file is sorted by. */
export const NAMING_MEMBERS = ["server", "tool", "path", "schemaPath", "rule", "layer"] as const;

export function nameOf(entry: Suppression): string {
  return NAMING_MEMBERS.map((member) => entry[member] ?? "")
    .join("\0")
    .normalize();
}

export function suppressionOf(finding: Finding, server: string | undefined): Suppression {
  const { tool, path, schemaPath, rule, layer, severity } = finding;
  return {
    server,
    tool,
    path: path || undefined,
    schemaPath: path ? undefined : schemaPath,
    rule,
    layer,
    severity,
  };
}

export function isWorse(severity: Severity, than: Severity): boolean {
  return SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(than);
}

export interface Extent {
  server?: string;
  /** A tool that the run lacks counts as removed. */
  dropsAbsentTools: boolean;
  hasGeneratedSamples: boolean;
}

/** By tool, how its generated samples were sent. Undefined is the usual way: the sandbox, or live for a remote server. */
export function modesOf(run: Run): Map<string, Suppression["mode"] | "skipped"> {
  // With `--live`, they go in another mode than their tool's.
  const generated = run.traces.filter(({ origin, via }) => origin === "generated" && via === DIRECT);
  const ownModes = new Map(generated.map(({ tool, mode }) => [tool, mode]));
  return new Map(
    run.tools.map((tool) => {
      const mode = ownModes.get(tool.name) ?? tool.mode;
      return [tool.name, mode === "sandbox" || (mode === "live" && isRemote(run)) ? undefined : mode];
    }),
  );
}

/** Whether the run would have found an entry's finding again. Only then does its absence show a fix. */
export function wouldFind(run: Run, extent: Extent): (entry: Suppression) => boolean {
  const tools = new Map(run.tools.map((tool) => [tool.name, tool]));
  const modes = modesOf(run);
  const unchecked = new Set(uncheckedTools(run));
  const layers = [...run.layers.map(({ id }) => id), ...(run.profiles ?? [])];
  return (entry) => {
    if (entry.server !== extent.server) return false;
    if (entry.layer !== undefined && !layers.includes(entry.layer)) return false;
    const tool = tools.get(entry.tool ?? "");
    if (tool === undefined) return extent.dropsAbsentTools;
    if (isListingRule(entry.rule)) return !tool.notices?.some(({ code }) => code === "schema-too-slow");
    const mode = modes.get(tool.name);
    // The sandbox and live calls each show what the other can't, and both show what a dry run does.
    const showsAsMuch = mode === entry.mode || (entry.mode === "dry-run" && mode !== "skipped");
    return callsServer(run) && extent.hasGeneratedSamples && !unchecked.has(tool) && showsAsMuch;
  };
}
