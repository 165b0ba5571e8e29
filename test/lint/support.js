import { judge } from "../../src/rules/judge.ts";
import { prepareSchema } from "../../src/schema/prepare.ts";

export const object = (properties, more = {}) => ({ type: "object", properties, ...more });

export function lintAll(tools, { profiles = [], traces = [] } = {}) {
  const prepared = tools.map((tool) => ({
    tool: { name: "tool", mode: "skipped", ...tool },
    ...prepareSchema(tool.inputSchema),
  }));
  return judge(prepared, { traces, layers: [], profiles }).findings;
}

/** One rule's findings on one schema. */
export function lint(rule, inputSchema, { profiles, traces, ...tool } = {}) {
  return lintAll([{ inputSchema, ...tool }], { profiles, traces }).filter((finding) => finding.rule === rule);
}

export const places = (findings) => findings.map(({ schemaPath, path }) => [schemaPath, path]);
