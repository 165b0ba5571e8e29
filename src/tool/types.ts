// The library's public types. They are structural, so that no SDK or schema library need be installed.
import type { Correction } from "../policy/types.js";

/** The part of the Standard Schema interface that the library reads. */
export interface StandardSchema<In = unknown, Out = unknown> {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => StandardResult | Promise<StandardResult>;
    readonly types?: { readonly input: In; readonly output: Out } | undefined;
  };
}

export interface StandardResult {
  readonly value?: unknown;
  readonly issues?: readonly StandardIssue[] | undefined;
}

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** A zod 4 object or its `.shape`, a Valibot or ArkType schema, any Standard Schema that gives JSON Schema, or JSON Schema. */
export type Declaration = StandardSchema | object;

export interface ObjectSchema {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
  [keyword: string]: unknown;
}

/** One reason why arguments were rejected. */
export interface Issue {
  /** A JSON Pointer into the arguments. */
  path: string;
  /** The JSON Schema keyword that was broken, or "refinement" for a check of the declaration's own. */
  keyword: string;
  /** What was expected: "must be an integer (at least 1, at most 50)". */
  message: string;
  /** The JSON type that came. Absent where nothing did. */
  received?: string;
  /** For an unknown key: the known one that was most likely meant. */
  suggestion?: string;
}

export type CheckResult<Args> =
  { ok: true; value: Args; changes: Correction[] } | { ok: false; issues: Issue[] };

export interface Input<Args> {
  /** What a caller may send: defaulted fields are optional, and objects are closed where unknown keys are rejected. */
  readonly jsonSchema: ObjectSchema;
  /** Corrects, then validates. `args` is never changed. Throws if it meets an async refinement. */
  check(args: unknown): CheckResult<Args>;
  checkAsync(args: unknown): Promise<CheckResult<Args>>;
}

/** Who is calling, as the SDK's transport established it. */
export interface AuthInfo {
  token: string;
  clientId: string;
  scopes: string[];
  expiresAt?: number;
  extra?: Record<string, unknown>;
}

/** The same on SDK 1.x and 2.x. */
export interface CallContext {
  authInfo: AuthInfo | undefined;
  sessionId: string | undefined;
  requestId: string | number;
  /** The request's `_meta`. The caller writes it, so it proves nothing. */
  meta: Record<string, unknown> | undefined;
  signal: AbortSignal;
  /** What the SDK gives its own handlers: `extra` on 1.x, `ctx` on 2.x. */
  sdk: unknown;
}

type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string } & Record<string, unknown> }
  | { type: "resource_link"; uri: string; name: string };

export type ToolResult =
  | {
      content: (Content & Record<string, unknown>)[];
      structuredContent?: unknown;
      isError?: boolean | undefined;
      _meta?: object | undefined;
    }
  | { resultType: "input_required" };

export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** `true` allows the call. A string refuses it and tells the caller why. Anything else refuses it too. */
export type Authorization = boolean | string;

export interface ToolDefinition<In, ToolPolicy, Args> {
  name: string;
  title?: string;
  description?: string;
  input: In;
  policy?: ToolPolicy;
  outputSchema?: Declaration;
  annotations?: ToolAnnotations;
  icons?: { src: string; mimeType?: string; sizes?: string[] }[];
  _meta?: Record<string, unknown>;
  /** Runs after validation and before the handler. If it throws, the call is refused. */
  authorize?: (args: Args, context: CallContext) => Authorization | Promise<Authorization>;
  handler: (args: Args, context: CallContext) => ToolResult | Promise<ToolResult>;
}

/** What `defineTool` gives and `register` takes. */
export interface Tool<Args = unknown> {
  readonly name: string;
  readonly input: Input<Args>;
}
