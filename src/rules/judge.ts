import { eachWithDeadline } from "../common/deadline.js";
import { groupBy } from "../common/group.js";
import { policyFor } from "../contract/policy.js";
import { Corrector } from "../policy/correct.js";
import type { Caveat } from "../run/caveats.js";
import { type ContractSummary, type Finding, type Layer, SERVER_LAYER, type Trace } from "../run/types.js";
import { schemaDeadlineMs } from "../schema/prepare.js";
import { notice } from "../wording/notice.js";
import { agreedBy } from "./agreed.js";
import { RULES } from "./all.js";
import { bySeverity, findingsFrom } from "./findings.js";
import { onRealField } from "./made-up-keys.js";
import type { AuditedTool, Hit, Subject } from "./rule.js";
import { SCHEMA_RULES } from "./schema/index.js";
import { valueBefore } from "./trace/seen.js";

export interface Material {
  traces: Trace[];
  layers: Layer[];
  profiles: string[];
  contract?: ContractSummary;
  /** The id of the one sample to speak of. The other traces are there to compare it with. */
  only?: string;
}

export interface Judgement {
  findings: Finding[];
  /** The tools that could not be judged. */
  caveats: Caveat[];
}

export function judge(
  tools: AuditedTool[],
  { traces, layers, profiles, contract, only }: Material,
): Judgement {
  const isWanted = ({ trace }: Hit<unknown>) =>
    only === undefined || trace === undefined || trace.sample === only;
  const byTool = groupBy(traces, (trace) => trace.tool);
  const tracesOf = ({ tool }: AuditedTool) => byTool.get(tool.name) ?? [];
  const rules = traces.length === 0 ? SCHEMA_RULES : RULES;
  const findings = new Map<AuditedTool, Finding[]>();
  const caveats: Caveat[] = [];
  eachWithDeadline(
    tools,
    (audited) => schemaDeadlineMs(tracesOf(audited).length),
    (audited) => {
      const subject: Subject = {
        ...audited,
        tools,
        traces: tracesOf(audited),
        layers,
        profiles,
        contract,
        ...agreement(audited, contract),
      };
      findings.set(
        audited,
        rules.flatMap((rule) =>
          findingsFrom(
            rule,
            audited.tool.name,
            [...rule.check(subject)].filter(isWanted).map((hit) => onRealField(hit, audited.reference)),
          ),
        ),
      );
    },
    ({ tool }) => caveats.push({ tool: tool.name, notice: notice("schema-too-slow"), inconclusive: true }),
  );
  return { findings: bySeverity([...findings.values()].flat()), caveats };
}

/** A tool's published policy speaks for the server. A contract's speaks for the layer that it names, or any. */
function agreement(
  { tool, reference }: AuditedTool,
  contract: ContractSummary | undefined,
): Pick<Subject, "isAgreed" | "corrected"> {
  const sources = [
    { policy: tool.policy, layer: SERVER_LAYER },
    { policy: contract && policyFor(contract, tool.name), layer: contract?.correctedBy },
  ].flatMap(({ policy, layer }) =>
    policy && reference
      ? {
          layer,
          allows: agreedBy(policy, reference, tool.dynamicDefaults),
          corrector: new Corrector(policy, reference.shapes),
        }
      : [],
  );
  return {
    isAgreed: (trace, change) =>
      sources.some(
        ({ layer = change.layer, allows }) =>
          layer === change.layer && allows(valueBefore(trace, change), change),
      ),
    corrected: (value) =>
      sources.find(({ layer = SERVER_LAYER }) => layer === SERVER_LAYER)?.corrector.correct(value).value ??
      value,
  };
}
