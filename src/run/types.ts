// The run: everything one command saw, as one JSON document. schemas/run.schema.json publishes it.
import type { ChangeKind } from "../json/changes.js";
import type { Json } from "../json/value.js";
import type { Policy } from "../policy/types.js";
import type { Location } from "./location.js";
import type { FieldUse, Use } from "./uses.js";

export const FORMAT_VERSION = 1;

export interface Run {
  formatVersion: typeof FORMAT_VERSION;
  kind: "audit" | "lint" | "compare" | "recording";
  /** The version of argproof that made the run. */
  argproof: string;
  /** When it was made, in ISO 8601. */
  date: string;
  source: Source;
  layers: Layer[];
  tools: Tool[];
  traces: Trace[];
  findings: Finding[];
  /** What limits the run as a whole. */
  notices?: Notice[];
  /** The provider profiles that the schemas were checked against. */
  profiles?: string[];
  contract?: ContractSummary;
  acceptance?: AcceptanceRow[];
}

export interface Source {
  /** The command, origin or file, for people. */
  label: string;
  /** The command-line arguments that name this source again. A replay line ends with them. */
  args: string[];
  /** What the server calls itself. */
  name?: string;
  version?: string;
}

export const SERVER_LAYER = "server";
export const DIRECT = "direct";

export interface Layer {
  /** "server", or the layer's name as the user typed it. */
  id: string;
  kind: "server" | "validator" | "host";
  /** Package name to exact version, or to "unknown". */
  versions: Record<string, string>;
  protocol: string;
  options: Record<string, Json> | "unknown";
  /** Hosts only: tool name to the schema that the model was shown. */
  shownSchemas?: Record<string, Json>;
}

/** How a call is made: for real, for real inside the sandbox, or with its handler intercepted. */
export type Mode = "live" | "sandbox" | "dry-run";

/** What a tool is written with. It picks the wording of a fix. */
export interface Stack {
  framework?: "sdk1" | "sdk2" | "fastmcp" | "low-level" | "argproof" | "python-fastmcp" | "python-low-level";
  /** "zod3", "zod4", "valibot", "arktype", "json-schema", "pydantic", or another Standard Schema vendor. */
  validator?: string;
  language?: "node" | "python" | "go";
}

export interface Tool {
  name: string;
  description?: string;
  mode: Mode | "skipped";
  /** As advertised, so it may be anything. */
  inputSchema: Json;
  stack?: Stack;
  /** The correction policy that the tool publishes in its `_meta`, or that its `defineInput` has. */
  policy?: Policy;
  /** Pointers into the schema, to each `default` that differed between two listings. */
  dynamicDefaults?: string[];
  /** As advertised. */
  annotations?: Json;
  /** It says `readOnlyHint: true`. */
  readOnly?: boolean;
  /** What became of each field, at every depth. Absent where no server was called. */
  fields?: FieldUse[];
  /** Pointers to the keys that its handler looks for, and that the schema lacks. */
  undeclared?: string[];
  /** Its traces prove too little to pass it. The notices say why. */
  inconclusive?: boolean;
  notices?: Notice[];
}

/** A sentence kept as data, so that a report can word it in any language. */
export interface Notice {
  code: string;
  facts?: Facts;
  /** In English, for readers of the JSON. */
  reason?: string;
}

export type Facts<Name extends string = string> = Record<Name, string>;

export type Outcome = "handled" | "rejected" | "refused" | "error" | "crashed" | "timeout" | "skipped";
export type Evidence = "handler" | "validator" | "effect" | "wire" | "response";
export type Origin = "generated" | "given" | "case" | "recorded";

export interface Trace {
  sample: string;
  tool: string;
  /** "direct", or the id of the layer that it went through first. */
  via: string;
  principal?: string;
  origin: Origin;
  /** For a generated sample: what it tries, and at which field. */
  scenario?: string;
  path?: string;
  /** How the server was called, where that is not the tool's mode. */
  mode?: Mode | "skipped";
  /** Exact text, absent where there is none. `made` need not be JSON. */
  made?: string;
  sent?: string;
  /** What the handler got, or a lone validator's output, in the tagged form of json/tagged.ts. */
  received?: string;
  /** The reference verdict on `made`. Absent where the schema can't give one. */
  valid?: boolean;
  /** For a valid sample under a schema with formats: whether it keeps those too. */
  formatValid?: boolean;
  outcome: Outcome;
  evidence?: Evidence;
  steps: Step[];
  changes: Change[];
  effects?: Effect[];
  /** What the handler did with the field that the sample varies. A base, a given sample and a case have each field. */
  uses?: Use[];
  /** The fields that break the schema and went out in `effects` all the same: as they came, or as the text `as`. */
  carried?: { path: string; as?: string }[];
  /** How the server answered. Absent where a dry run answered in the handler's place. */
  reply?: "success" | "isError" | "rpc-error";
  /** For an invalid sample of which only the reply was seen: a valid one with the same reply, but for the value. */
  repliedLike?: string;
  /** The code of an `rpc-error`. */
  errorCode?: number;
  /** The text of the server's or a layer's error. Never a successful result. */
  detail?: string;
  /** What argproof itself has to say of the outcome. */
  notice?: Notice;
  /** Real traffic keeps these in place of values: what broke the schema, and the JSON type that came. */
  issues?: { path: string; keyword: string; type?: string }[];
  /** Its inside comes from the supplier's evidence log, and was not seen by argproof. */
  attested?: boolean;
  /** Pointers to the values in `made` and `received` that were masked. */
  masked?: string[];
}

export interface Step {
  layer: string;
  /** `enforced` is the verdict of `enforce`, which comes before the server's own validation. */
  stage: "corrected" | "enforced" | "validated" | "authorized";
  value?: string;
  verdict?: "passed" | "failed";
}

export type CorrectingStage = "before-sdk" | "validator" | "handler";

export interface Change {
  path: string;
  kind: ChangeKind;
  layer: string;
  before?: string;
  after?: string;
  /** Which part of the server did it, where that was seen. */
  stage?: CorrectingStage;
  /** The rule or option that did it, where known. */
  cause?: string;
  /** It was read from the trace's `effects`, and not seen. `sameAs` is a valid sample that acted exactly alike. */
  inferred?: { sameAs?: string };
  /** Real traffic keeps the JSON types in place of `before` and `after`. */
  types?: { before?: string; after?: string };
}

/** Something that a sandboxed handler tried to do to the outside. */
export interface Effect {
  kind: "http" | "process" | "file" | "socket";
  /** One line: "PATCH https://…", a command line, or "write PATH". */
  target: string;
  body?: string;
  headers?: Record<string, string>;
  /** A program's argv. Absent for a shell line. */
  words?: string[];
  /** What the stand-in answered. */
  status?: number;
  /** Why the stand-in could not follow the call past this action. */
  problem?: "too-many-actions" | "unknown-protocol" | "certificate-refused";
}

export type Severity = "error" | "warning" | "note";

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

/** The rules that check a run against its contract and baseline. */
export const CONTRACT_RULE_IDS = ["contract-broken", "baseline-changed", "review-due"];

/** One rule's verdict on one tool and path. */
export interface Finding {
  rule: string;
  severity: Severity;
  tool?: string;
  /** The field, as a pointer into the arguments. */
  path?: string;
  /** The unknown key that the first sample made up. `path` is then the field that it misspells, or else its object. */
  key?: string;
  /** Schema rules: the place in the schema, as a pointer. */
  schemaPath?: string;
  /** Where to mend it. Absent where that is not known. */
  location?: Location;
  /** The layer at fault, where it is not the server. */
  layer?: string;
  /** Sample ids, the most telling first. */
  samples: string[];
  /** The `via` of the first sample's trace, where it is not direct. */
  via?: string;
  /** Which case of the rule this is. Findings of one rule, severity, layer and variant share a cause. */
  variant?: string;
  facts?: Facts;
  /** The reason that a contract gives for accepting it. An accepted finding fails nothing. */
  accepted?: string;
  /** What set it aside: the suppressions file, or `--ignore`. It then fails nothing itself, but still fails its acceptance row. */
  suppressed?: "file" | "ignore";
  /** In English, for readers of the JSON. Reports word a finding from the fields above. */
  message?: string;
  fix?: string;
  replay?: string;
}

/** What a contract agreed, as far as reports and the acceptance table need it. */
export interface ContractSummary {
  /** As the user named it. */
  file: string;
  /** SHA-256 of the file's text, in UTF-8 with LF line ends. */
  digest?: string;
  /** The names of the environment variables that it needs. */
  variables?: string[];
  owners?: { provider?: string; integrator?: string; business?: string };
  review?: string;
  correctedBy?: string;
  policy?: Policy;
  /** A tool's own policy, laid over the one above. */
  toolPolicies?: Record<string, Policy>;
  through: string[];
  /** What the stand-in was told to answer. `reply` is JSON text. */
  backend?: { when: string; as?: string; status?: number; reply?: string }[];
  cases: ContractCase[];
  accept: { rule: string; tool?: string; path?: string; reason: string }[];
  waive: { boundary: Boundary; reason: string }[];
}

export interface ContractCase {
  sample: string;
  tool: string;
  principal?: string;
  expect: "handled" | "rejected" | "refused";
  /** Exact text of what the handler must get. */
  receive?: string;
  /** The actions that the call must make, in order. An empty list means none. */
  out?: ExpectedAction[];
  /** Text that the refusal must contain. */
  refusal?: string;
  /** Set with the acceptance table. `accepted`: it failed, and an `accept` entry covers that. */
  result?: "passed" | "failed" | "accepted" | "not-checked";
}

export interface ExpectedAction {
  /** Such as "POST /refunds". */
  pattern: string;
  /** JSON text: members that the action's body must have, or a string that it must contain. */
  body?: string;
}

export type Boundary = 1 | 2 | 3 | 4 | 5 | 6;

export interface AcceptanceRow extends Notice {
  boundary: Boundary;
  status: "passed" | "failed" | "not-checked";
  /** The samples that decide the row. */
  samples: string[];
  /** The contract's reason for waiving it. A waived row stays not checked. */
  waived?: string;
  /** It rests on the supplier's evidence log. */
  attested?: boolean;
}
