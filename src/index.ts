export type { Correction, FieldPolicy, Policy } from "./policy/types.js";
export { defineInput, defineTool } from "./tool/define.js";
export { type EnforceOptions, enforce } from "./tool/enforce.js";
export type { EvidenceRecord } from "./tool/evidence-record.js";
export type { Args } from "./tool/infer.js";
export { type Fallback, type RegisterOptions, register } from "./tool/register.js";
export type {
  AuthInfo,
  CallContext,
  CheckResult,
  Input,
  Issue,
  Tool,
  ToolDefinition,
  ToolResult,
} from "./tool/types.js";
