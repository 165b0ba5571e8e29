import { auditHook, POLICY_META } from "./audit-hook.js";
import { callbackOf, errorResult, type Prepared } from "./call.js";
import { checkKeys, preparedOf } from "./define.js";
import type { CallOptions } from "./evidence.js";
import { INVALID_PARAMS, type LowLevelServer, methodFor } from "./sdk.js";
import { standardFaces } from "./standard-schema.js";
import type { ObjectSchema, Tool } from "./types.js";

/** An `McpServer` or a low-level `Server`, of SDK 1.x or 2.x. */
export type AnyServer = { registerTool: unknown } | { setRequestHandler: unknown };

/** The `tools/list` and `tools/call` handlers of a low-level server's other tools, as the SDK would call them. */
export interface Fallback {
  list(request: { params?: { cursor?: string } }, sdkContext: unknown): ToolList | Promise<ToolList>;
  call(
    request: { params: { name: string; arguments?: Record<string, unknown> } },
    sdkContext: unknown,
  ): unknown;
}

interface ToolList {
  tools: readonly { name: string; [key: string]: unknown }[];
  nextCursor?: string | undefined;
}

export interface RegisterOptions extends CallOptions {
  fallback?: Fallback;
}

interface McpServer {
  registerTool(name: string, config: object, callback: unknown): { inputSchema?: unknown; remove(): void };
}

/** Errors that ask the client for something, and so must reach it as JSON-RPC errors. */
const CLIENT_REQUESTS: unknown[] = [-32042, -32021];

export function register(server: AnyServer, tools: readonly Tool[], options: RegisterOptions = {}): void {
  checkKeys(options, ["onEvidence", "onError", "fallback"]);
  if (!Array.isArray(tools)) throw new TypeError("register takes a list: register(server, [tool]).");
  const prepared = tools.map(preparedOf);
  const names = new Set<string>();
  for (const { name } of tools) {
    if (names.has(name)) throw new TypeError(`Two tools are named "${name}".`);
    names.add(name);
  }
  const has = (method: string) =>
    typeof (server as Record<string, unknown> | undefined)?.[method] === "function";
  if (has("registerTool")) {
    if (options.fallback)
      throw new TypeError("An McpServer needs no fallback: register other tools on it as usual.");
    for (const tool of prepared) registerOnMcpServer(server as McpServer, tool, options);
  } else if (has("setRequestHandler")) registerOnLowLevel(server as LowLevelServer, prepared, options);
  else throw new TypeError("register takes an McpServer or a Server of the MCP SDK.");
}

function listingOf(
  { definition, checker, output }: Prepared,
  asSchema: (list: () => ObjectSchema) => object,
) {
  const { title, description, annotations, icons, _meta } = definition;
  return {
    title,
    description,
    inputSchema: asSchema(checker.listSchema),
    outputSchema: output && asSchema(output.listSchema),
    annotations,
    icons,
    _meta: { ..._meta, [POLICY_META]: checker.policy },
  };
}

function registerOnMcpServer(server: McpServer, tool: Prepared, options: CallOptions): void {
  const callback = callbackOf(tool, options);
  // The callback does the checking, so the SDK gets schemas that only list.
  const config = listingOf(tool, (list) => standardFaces(list, (value) => ({ value })));
  auditHook()?.trustCallback(callback, tool.checker.declaredWith);
  const registered = server.registerTool(tool.definition.name, config, callback);
  if (registered.inputSchema !== config.inputSchema) {
    registered.remove();
    throw new TypeError(
      "This McpServer can't list a JSON Schema. Use @modelcontextprotocol/sdk 1.23 or later.",
    );
  }
}

function registerOnLowLevel(server: LowLevelServer, tools: Prepared[], options: RegisterOptions): void {
  const { fallback } = options;
  for (const method of ["tools/list", "tools/call"]) {
    try {
      server.assertCanSetRequestHandler(method);
    } catch {
      throw new TypeError(
        `This server handles ${method} already, and a second handler would replace the first. ` +
          "Call register once, and give it the other tools' handlers as `fallback: { list, call }`.",
      );
    }
  }
  if (server.transport === undefined) server.registerCapabilities({ tools: {} });
  const callbacks = new Map(tools.map((tool) => [tool.definition.name, callbackOf(tool, options)]));

  server.setRequestHandler(methodFor(server, "tools/list"), async (request, context) => {
    const others = await fallback?.list(request, context);
    const own = request.params?.cursor === undefined || !fallback ? tools : [];
    const listed = own.map((tool) => ({ name: tool.definition.name, ...listingOf(tool, (list) => list()) }));
    return {
      ...others,
      tools: [...listed, ...(others?.tools ?? []).filter(({ name }) => !callbacks.has(name))],
    };
  });

  server.setRequestHandler(methodFor(server, "tools/call"), async (request, context) => {
    const name = request.params?.name ?? "";
    const callback = callbacks.get(name);
    if (callback === undefined) {
      if (fallback) return fallback.call(request as Parameters<Fallback["call"]>[0], context);
      throw Object.assign(new Error(`Tool ${name} not found`), { code: INVALID_PARAMS });
    }
    try {
      const result = await callback(request.params?.arguments, context);
      return server.projectCallToolResult?.(result, undefined) ?? result;
    } catch (error) {
      // As on an McpServer, a handler that throws gives a result that the model can read.
      if (!(error instanceof Error)) return errorResult(String(error));
      if ("code" in error && CLIENT_REQUESTS.includes(error.code)) throw error;
      return errorResult(error.message);
    }
  });

  auditHook()?.trustDispatcher(
    server,
    new Map(tools.map((tool) => [tool.definition.name, tool.checker.declaredWith])),
  );
}
