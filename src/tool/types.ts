// The library's public types. They are structural, so that no SDK or schema library need be installed.
import type { Correction } from "../policy/types.js";
import type { Structured } from "./infer.js";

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
  | { ok: true; value: Args; changes: Correction[] }
  /** `message` names every issue, in words for the model that made the call. */
  | { ok: false; issues: Issue[]; message: string };

type Sent = Record<string, unknown>;
type Validated<Args> = { value: Args; issues?: undefined } | { issues: readonly { message: string }[] };
/** The members that zod's types ask of `_zod`. */
type ZodInternal =
  "version" | "def" | "deferred" | "run" | "parse" | "traits" | "pattern" | "constr" | "bag" | "isst";

/** What frameworks read of a schema. */
export interface StandardFaces<Args> {
  /** Standard Schema, with Standard JSON Schema. The JSON Schema names its own dialect, whatever is asked for. */
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => Validated<Args> | Promise<Validated<Args>>;
    readonly jsonSchema: Record<"input" | "output", (options: { target: string }) => ObjectSchema>;
    readonly types?: { readonly input: Sent; readonly output: Args } | undefined;
  };
  /** For SDK 1.x and LangChain, which take only zod. Not for your own use. */
  readonly _zod: { input: Sent; output: Args } & Record<ZodInternal, never>;
}

export interface Input<Args> extends StandardFaces<Args> {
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

export interface Notification {
  method: string;
  params?: Record<string, unknown>;
}

/** What the SDK gives its own handlers. Only one SDK's members are there. */
export interface SdkContext {
  /** SDK 1.x. */
  sendNotification?(notification: Notification): Promise<void>;
  /** SDK 2.x. */
  mcpReq?: { notify(notification: Notification): Promise<void> };
}

/** The same on SDK 1.x and 2.x. */
export interface CallContext {
  authInfo: AuthInfo | undefined;
  sessionId: string | undefined;
  requestId: string | number;
  /** The request's `_meta`. The caller writes it, so it proves nothing. */
  meta: Record<string, unknown> | undefined;
  signal: AbortSignal;
  /** Sends a notification that belongs to this call, such as its progress. */
  notify(notification: Notification): Promise<void>;
  /** `extra` on 1.x, `ctx` on 2.x. */
  sdk: SdkContext;
}

type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string } & Record<string, unknown> }
  | { type: "resource_link"; uri: string; name: string };

interface Reply<Data> {
  content: (Content & Record<string, unknown>)[];
  structuredContent?: Data;
  isError?: boolean | undefined;
  _meta?: object | undefined;
}

/** With an output schema, a result that is not an error must have its `structuredContent`. */
export type ToolResult<Data = unknown> =
  | (unknown extends Data
      ? Reply<unknown>
      : (Reply<Data> & { structuredContent: Data }) | (Reply<unknown> & { isError: true }))
  | { resultType: "input_required" };

export interface ToolAnnotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** No value has this type. It keeps `"kg"` in a result from widening to `string` while the schema is still inferred. */
type KeepsLiterals = { impossible: never; structuredContent: Literals };
type Literals = "" | 0 | boolean | Literals[] | { [key: string]: Literals };

type Awaitable<T> = T | Promise<T>;

/** `true` allows the call. A string refuses it and tells the caller why. Anything else refuses it too. */
export type Authorization = boolean | string;

export interface ToolDefinition<In, ToolPolicy, Args, Out = Declaration | undefined> {
  name: string;
  title?: string;
  description?: string;
  input: In;
  policy?: ToolPolicy;
  outputSchema?: Out;
  annotations?: ToolAnnotations;
  icons?: { src: string; mimeType?: string; sizes?: string[] }[];
  _meta?: Record<string, unknown>;
  /** Runs after validation and before the handler. If it throws, the call is refused. */
  authorize?: (args: Args, context: CallContext) => Awaitable<Authorization>;
  handler: (
    args: Args,
    context: CallContext,
  ) => Awaitable<ToolResult<NoInfer<Structured<Out>>> | KeepsLiterals>;
}

/** What `defineTool` gives and `register` takes. */
export interface Tool<Args = unknown, Data = unknown> {
  readonly name: string;
  readonly input: Input<Args>;
  /** Corrects, validates, authorizes and handles one call with no server, as in a unit test. */
  call(args?: unknown, context?: Partial<Omit<CallContext, "sdk">>): Promise<Reply<Data>>;
}
