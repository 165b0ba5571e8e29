import type { Target } from "../mcp/targets.js";
import { policyFaults } from "../policy/faults.js";
import { DIRECT, type Tool, type Trace } from "../run/types.js";
import { POLICY_META } from "../tool/audit-hook.js";
import type { AuditedTool } from "./rule.js";
import { varyingDefaults } from "./trace/defaults.js";

type Known = Pick<Tool, "mode" | "stack" | "dynamicDefaults">;

/** A tool as the rules and the run have it: its listing, and what the server and the traces show of it. */
export function describeTool(
  { listed, faults, reference }: Target,
  known: Known,
  traces: Trace[],
): AuditedTool {
  const { name, description, inputSchema, _meta } = listed;
  const published = _meta?.[POLICY_META];
  const policy = policyFaults(published).length === 0 ? (published as Tool["policy"]) : undefined;
  const tool = { name, description, ...known, inputSchema, policy };
  const direct = traces.filter(({ via, outcome }) => via === DIRECT && outcome !== "skipped");
  const varying = direct.length > 0 ? varyingDefaults({ tool, faults, reference }, direct, Date.now()) : [];
  const dynamic = [...new Set([...(known.dynamicDefaults ?? []), ...varying])];
  return { tool: { ...tool, dynamicDefaults: dynamic.length > 0 ? dynamic : undefined }, faults, reference };
}
