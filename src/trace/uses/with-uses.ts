import { groupBy } from "../../common/group.js";
import type { Targets } from "../../mcp/targets.js";
import { DIRECT, type Tool, type Trace } from "../../run/types.js";
import type { Use } from "../../run/uses.js";
import type { Observation } from "../../server/observation.js";
import { followTool } from "./follow-tool.js";

export interface WithUses {
  traces: Trace[];
  tools: Map<string, Pick<Tool, "fields" | "undeclared">>;
}

/** Adds to each trace what became of its fields, and sums that up for each tool that the server was sent. */
export function withUses(traces: Trace[], observations: Observation[], targets: Targets): WithUses {
  const keyOf = (id: string, text: string | undefined) => `${id}\n${text}`;
  const ran = new Map(
    observations
      .filter(({ intercepted }) => !intercepted)
      .map((each) => [keyOf(each.sample.id, each.sample.text), each]),
  );
  const tools: WithUses["tools"] = new Map();
  const uses = new Map<string, Use[]>();
  for (const [name, own] of groupBy(
    traces.filter(({ via }) => via === DIRECT),
    ({ tool }) => tool,
  )) {
    const reference = targets.get(name)?.reference;
    if (reference === undefined) continue;
    const calls = own.flatMap((trace) => {
      const { reply, events = [] } = ran.get(keyOf(trace.sample, trace.sent)) ?? {};
      return reply ? { trace, events, result: reply.type === "result" ? reply.result : undefined } : [];
    });
    const { fields, undeclared, uses: ofTraces } = followTool(own, calls, reference);
    tools.set(name, { fields, undeclared: undeclared.length > 0 ? undeclared : undefined });
    for (const [{ sample, sent }, ofTrace] of ofTraces) uses.set(keyOf(sample, sent), ofTrace);
  }
  // A sample that a layer passed on unchanged is the same call as its direct twin.
  const withOwn = (trace: Trace) => {
    const own = trace.reply && uses.get(keyOf(trace.sample, trace.sent));
    return own ? { ...trace, uses: own } : trace;
  };
  return { traces: traces.map(withOwn), tools };
}
