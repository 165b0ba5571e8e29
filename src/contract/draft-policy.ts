// Reads a policy off a run: a choice is today's if the samples keep to it, and to no other.
import { POLICY_CHOICES, POLICY_KEYS, type Policy, type PolicyKey } from "../policy/types.js";
import type { Tool, Trace } from "../run/types.js";
import type { Reference } from "../schema/reference.js";
import { AgreedPolicy } from "./policy.js";

export interface ToolTraces {
  tool: Tool;
  reference: Reference;
  /** Its direct traces. */
  traces: Trace[];
}

const QUESTIONS: Record<PolicyKey, string> = {
  onMissing: "A field with a default is left out",
  onNull: "null is sent where the schema allows none",
  onEmptyString: '"" is sent',
  onQuoted: '"10" is sent for 10',
  onUnknownKey: "A key is unknown or misspelled",
};

export function policyLines(observed: ToolTraces[]): string[] {
  const settled: Policy = {};
  const handled = observed.flatMap(({ traces }) => traces.filter((trace) => trace.outcome === "handled"));
  const isSeen = handled.length > 0 && handled.every((trace) => trace.received !== undefined);
  return POLICY_KEYS.flatMap((key) => {
    const [strict, other] = POLICY_CHOICES[key];
    const [againstStrict, againstOther] = [strict, other].map((choice) =>
      firstBreach(observed, { onMissing: settled.onMissing, [key]: choice }, key),
    );
    const question = `${QUESTIONS[key]}: ${strict} or ${other}.`;
    const agreed = (choice: string, why: string) => {
      Object.assign(settled, { [key]: choice });
      return [`# ${question} ${why}`, `${key}: ${choice}`];
    };
    const open = (why: string) => [`# DECIDE. ${question}`, `# ${why}`, `# ${key}: ${strict}`];

    if (!isSeen) {
      return open(
        againstStrict
          ? `Today it is not "${strict}": see ${againstStrict}.`
          : "What the handlers receive was not seen.",
      );
    }
    if (!againstStrict)
      return agreed(strict, againstOther ? "This is what it does today." : "Both fit what it does today.");
    // A lenient choice may be a fault that nobody has noticed, so only its authors' word settles it.
    if (againstOther)
      return open(
        `Today it keeps to neither: see ${[...new Set([againstStrict, againstOther])].join(" and ")}.`,
      );
    if (observed.every(({ tool }) => tool.policy?.[key] === other))
      return agreed(other, "The tools publish this, and do it.");
    return open(`Today it acts as "${other}", unadvertised: see ${againstStrict}.`);
  });
}

/** The first sample that breaks `key` under `policy`. */
function firstBreach(observed: ToolTraces[], policy: Policy, key: PolicyKey): string | undefined {
  for (const { tool, reference, traces } of observed) {
    const agreed = new AgreedPolicy(policy, tool, reference, traces);
    const breaks = (trace: Trace) =>
      agreed
        .breaches(trace)
        .some(
          (breach) => breach.key === key && !(breach.kind === "value" && trace.masked?.includes(breach.path)),
        );
    const trace = traces.find(breaks);
    if (trace) return trace.sample;
  }
  return undefined;
}
