import { prepareTool } from "../../src/audit/tools.ts";
import { judge } from "../../src/rules/judge.ts";

export const object = (properties, more = {}) => ({ type: "object", properties, ...more });

export function lintAll(tools, { profiles = [], traces = [] } = {}) {
  const prepared = tools.map((tool) => prepareTool({ name: "tool", mode: "skipped", ...tool }));
  return judge(prepared, { traces, layers: [], profiles });
}

/** One rule's findings on one schema. */
export function lint(rule, inputSchema, { profiles, traces, ...tool } = {}) {
  return lintAll([{ inputSchema, ...tool }], { profiles, traces }).filter((finding) => finding.rule === rule);
}

export const places = (findings) => findings.map(({ schemaPath, path }) => [schemaPath, path]);
