import type { Json } from "../json/value.js";
import type { Change, ContractSummary, Facts, Layer, Severity, Tool, Trace } from "../run/types.js";
import type { SchemaFault } from "../schema/faults.js";
import type { Reference } from "../schema/reference.js";
import type { RuleId } from "../wording/wording.js";

/** One tool, with its schema made ready. */
export interface AuditedTool {
  tool: Tool;
  faults: SchemaFault[];
  /** Absent where the schema has faults. */
  reference?: Reference;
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

/** One observation. Hits on one path and layer become one finding, told by the most severe, first hit. */
export interface Hit {
  path?: string;
  schemaPath?: string;
  trace?: Trace;
  /** Where it differs from the rule's. */
  severity?: Severity;
  /** The layer at fault, where it is not the server. */
  layer?: string;
  /** Hits on one place that differ in this stay separate findings. */
  apart?: string;
  variant?: string;
  facts?: Facts;
}

export interface Rule {
  id: RuleId;
  severity: Severity;
  check(subject: Subject): Iterable<Hit>;
}
