import type { Json } from "../json/value.js";
import type { Change, ContractSummary, Layer, Severity, Tool, Trace } from "../run/types.js";
import type { PreparedSchema } from "../schema/prepare.js";
import type { RuleFacts, RuleId } from "../wording/facts.js";

/** One tool, with its schema made ready. */
export interface AuditedTool extends PreparedSchema {
  readonly tool: Readonly<Tool>;
}

/** All that a rule may look at. */
export interface Subject extends AuditedTool {
  /** Every selected tool: the same array for each subject. */
  tools: readonly AuditedTool[];
  traces: Trace[];
  layers: Layer[];
  profiles: string[];
  contract?: ContractSummary;
  /** Whether the tool's published policy or the contract allows this correction. */
  isAgreed(trace: Trace, change: Change): boolean;
  /** Arguments as those agreed corrections would leave them. */
  corrected(value: Json): Json;
}

/** One case of a fault. Hits on one path and layer become one finding, which shows the first of the most severe. */
export interface Hit<Facts = never> {
  path?: string;
  key?: string;
  schemaPath?: string;
  trace?: Trace;
  /** Where it differs from the rule's. */
  severity?: Severity;
  /** The layer at fault, where it is not the server. */
  layer?: string;
  /** Hits on one path that differ in this stay separate findings. */
  apart?: string;
  variant?: string;
  facts?: Facts;
}

export type HitOf<Id extends RuleId> = Hit<RuleFacts[Id]>;

export interface Rule<Id extends RuleId = RuleId> {
  id: Id;
  severity: Severity;
  check(subject: Subject): Iterable<HitOf<Id>>;
}
