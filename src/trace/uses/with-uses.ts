import { groupBy } from "../../common/group.js";
import type { Targets } from "../../mcp/targets.js";
import { DIRECT, type Tool, type Trace } from "../../run/types.js";
import type { Use } from "../../run/uses.js";
import type { Observation } from "../../server/observation.js";
import type { RanCall } from "./comparable.js";
import { followTool } from "./follow-tool.js";

export interface WithUses {
  traces: Trace[];
  tools: Map<string, Pick<Tool, "fields" | "undeclared">>;
}

/** Adds to each trace what became of its fields, and sums that up for each tool that the server was sent. */
export function withUses(traces: Trace[], observations: Observation[], targets: Targets): WithUses {
  const ran = groupBy(
    observations.filter(({ intercepted }) => !intercepted),
    ({ sample }) => sample.id,
  );
  const tools: WithUses["tools"] = new Map();
  const bySample = new Map<string, { sent?: string; uses: Use[] }>();
  for (const [name, own] of groupBy(
    traces.filter(({ via }) => via === DIRECT),
    ({ tool }) => tool,
  )) {
    const reference = targets.get(name)?.reference;
    if (reference === undefined) continue;
    const calls: RanCall[] = [];
    for (const trace of own) {
      // What a layer made of a sample has the sample's id too.
      const { reply, events = [] } =
        ran.get(trace.sample)?.findLast(({ sample }) => sample.text === trace.sent) ?? {};
      if (reply) calls.push({ trace, events, result: reply.type === "result" ? reply.result : undefined });
    }
    const { fields, undeclared, uses: ofTraces } = followTool(own, calls, reference);
    tools.set(name, { fields, undeclared: undeclared.length > 0 ? undeclared : undefined });
    for (const [{ sample, sent }, uses] of ofTraces) bySample.set(sample, { sent, uses });
  }
  // A sample that a layer passed on unchanged is the same call as its direct twin.
  const withOwn = (trace: Trace) => {
    const twin = trace.reply && bySample.get(trace.sample);
    return twin && twin.sent === trace.sent ? { ...trace, uses: twin.uses } : trace;
  };
  return { traces: traces.map(withOwn), tools };
}
