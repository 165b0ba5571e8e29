// Reads a policy off a run: a choice is today's if the samples keep to it, and to no other.
import { POLICY_CHOICES, POLICY_KEYS, type Policy, type PolicyKey } from "../policy/types.js";
import type { Tool, Trace } from "../run/types.js";
import type { Reference } from "../schema/reference.js";
import type { draft } from "../wording/en/draft.js";
import { AgreedPolicy } from "./policy.js";

export interface ToolTraces {
  tool: Tool;
  reference: Reference;
  /** Its direct traces. */
  traces: Trace[];
}

export function policyLines(observed: ToolTraces[], words: typeof draft): string[] {
  const settled: Policy = {};
  const handled = observed.flatMap(({ traces }) => traces.filter((trace) => trace.outcome === "handled"));
  const isSeen = handled.length > 0 && handled.every((trace) => trace.received !== undefined);
  return POLICY_KEYS.flatMap((key) => {
    const [strict, other] = POLICY_CHOICES[key];
    const [againstStrict, againstOther] = [strict, other].map((choice) =>
      firstBreach(observed, { onMissing: settled.onMissing, [key]: choice }, key),
    );
    const question = words.question(key, strict, other);
    const agreed = (choice: string, why: string) => {
      Object.assign(settled, { [key]: choice });
      return [`# ${question} ${why}`, `${key}: ${choice}`];
    };
    const open = (why: string) => [`# DECIDE. ${question}`, `# ${why}`, `# ${key}: ${strict}`];

    if (!isSeen) {
      return open(againstStrict ? words.notStrict(strict, againstStrict) : words.unseen);
    }
    if (!againstStrict) return agreed(strict, againstOther ? words.today : words.bothFit);
    // A lenient choice may be a fault that nobody has noticed, so only its authors' word settles it.
    if (againstOther) return open(words.neither([...new Set([againstStrict, againstOther])]));
    if (observed.every(({ tool }) => tool.policy?.[key] === other)) return agreed(other, words.published);
    return open(words.unadvertised(other, againstStrict));
  });
}

/** The first sample that breaks `key` under `policy`. */
function firstBreach(observed: ToolTraces[], policy: Policy, key: PolicyKey): string | undefined {
  for (const { tool, reference, traces } of observed) {
    const agreed = new AgreedPolicy(policy, tool, reference, traces);
    const trace = traces.find((each) => agreed.breaches(each).some((breach) => breach.key === key));
    if (trace) return trace.sample;
  }
  return undefined;
}
