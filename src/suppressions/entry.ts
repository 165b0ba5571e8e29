// A suppression names one finding. It has no line number and no value, so it outlives edits to the server.
import { SCHEMA_RULES } from "../rules/schema/index.js";
import { type Finding, type Run, SEVERITIES, type Severity } from "../run/types.js";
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
  /** "dry-run" where a dry run found it, so that another can show it fixed. */
  mode?: "dry-run";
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

export const isSchemaRule = (id: string) => SCHEMA_RULES.some((rule) => rule.id === id);

/** Whether the run would have found an entry's finding again. Only then does its absence show a fix. */
export function wouldFind(run: Run, extent: Extent): (entry: Suppression) => boolean {
  const tools = new Map(run.tools.map((tool) => [tool.name, tool]));
  const unchecked = new Set(uncheckedTools(run));
  const layers = [...run.layers.map(({ id }) => id), ...(run.profiles ?? [])];
  return (entry) => {
    if (entry.server !== extent.server) return false;
    if (entry.layer !== undefined && !layers.includes(entry.layer)) return false;
    const tool = tools.get(entry.tool ?? "");
    if (tool === undefined) return extent.dropsAbsentTools;
    // A call can show an empty schema to be wrong, which `lint` can't.
    if (isSchemaRule(entry.rule) && entry.rule !== "schema-empty") return true;
    const isDeepEnough = tool.mode !== "dry-run" || entry.mode === "dry-run";
    return callsServer(run) && extent.hasGeneratedSamples && !unchecked.has(tool) && isDeepEnough;
  };
}
