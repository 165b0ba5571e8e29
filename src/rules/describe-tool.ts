import type { Target } from "../mcp/targets.js";
import { policyFaults } from "../policy/faults.js";
import { DIRECT, type Stack, type Tool, type Trace } from "../run/types.js";
import type { TappedStack } from "../tap/events.js";
import { POLICY_META } from "../tool/audit-hook.js";
import type { AuditedTool } from "./rule.js";
import { varyingDefaults } from "./trace/defaults.js";

type Known = Pick<Tool, "mode" | "dynamicDefaults" | "fields" | "undeclared"> & {
  stack?: TappedStack | undefined;
};

/** A tool as the rules and the run have it: its listing, and what the server and the traces show of it. */
export function describeTool(
  { listed, faults, reference }: Target,
  known: Known,
  traces: Trace[],
): AuditedTool {
  const { name, description, inputSchema, annotations, _meta } = listed;
  const { policy: ofInput, ...written } = known.stack ?? {};
  const published = ofInput ?? _meta?.[POLICY_META];
  const policy = policyFaults(published).length === 0 ? (published as Tool["policy"]) : undefined;
  const readOnly = annotations?.readOnlyHint === true || undefined;
  const language = languageOf(known.stack, traces);
  const stack = language ? { ...written, language } : known.stack && written;
  const tool = { name, description, ...known, stack, inputSchema, annotations, policy, readOnly };
  const direct = traces.filter(({ via, outcome }) => via === DIRECT && outcome !== "skipped");
  const varying = reference && direct.length > 0 ? varyingDefaults(direct, reference) : [];
  const dynamic = [...new Set([...(known.dynamicDefaults ?? []), ...varying])];
  return { tool: { ...tool, dynamicDefaults: dynamic.length > 0 ? dynamic : undefined }, faults, reference };
}

/** By the framework, or else by how the server's HTTP client names itself. */
function languageOf({ framework }: Stack = {}, traces: Trace[]): Stack["language"] {
  if (framework) return framework.startsWith("python") ? "python" : "node";
  const headers = traces.find(({ effects }) => effects?.[0]?.headers)?.effects?.[0]?.headers;
  const agent = headers?.["user-agent"]?.toLowerCase() ?? "";
  return (["go", "python", "node"] as const).find((language) => agent.split(/[-/]/)[0] === language);
}
