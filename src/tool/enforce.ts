// `enforce`: the library's check in front of every tool of an existing server.
import { getOwn, isObject } from "../json/value.js";
import { policyFaults } from "../policy/faults.js";
import type { Policy } from "../policy/types.js";
import { auditHook, POLICY_META } from "./audit-hook.js";
import { errorResult } from "./call.js";
import { DeclarationError } from "./declarations/reading.js";
import { checkKeys } from "./define.js";
import { type AdvertisedTool, type CallParams, type Decision, Enforcer } from "./enforcer.js";
import type { CallOptions } from "./evidence.js";
import type { AnyServer } from "./register.js";
import { INVALID_PARAMS } from "./sdk.js";
import { VENDOR, whenReady } from "./standard-schema.js";

export interface EnforceOptions extends CallOptions {
  /** Policies by tool name, each laid over the server's. */
  tools?: Record<string, Policy>;
}

type Request = { id?: unknown; method: string; params?: CallParams & { cursor?: string } };
type Handler = (request: Request, sdkContext: unknown) => unknown;

/** The private parts of the SDKs that `enforce` relies on. Neither has a public way in that both share. */
interface Protocol {
  _requestHandlers: Map<string, Handler>;
  fallbackRequestHandler?: Handler;
  notification(notification: { method: string }, options?: unknown): unknown;
}

interface McpServer {
  server: Protocol;
  _registeredTools: Record<string, { enabled?: boolean; inputSchema?: { "~standard"?: { vendor: string } } }>;
  sendToolListChanged(): unknown;
}

/**
 * Checks every call against the tool's advertised schema before the server's own code sees it. It covers
 * tools that are registered later too. Only what `policy` names is corrected.
 */
export function enforce(server: AnyServer, policy: Policy = {}, options: EnforceOptions = {}): void {
  checkKeys(options, ["onEvidence", "onError", "tools"]);
  const [fault] = [policy, ...Object.values(options.tools ?? {})].flatMap((each) => policyFaults(each));
  if (fault) throw new DeclarationError(fault.message);
  const mcpServer = "_registeredTools" in Object(server) ? (server as unknown as McpServer) : undefined;
  const protocol = mcpServer?.server ?? (server as unknown as Protocol | undefined);
  const handlers = protocol?._requestHandlers;
  if (!protocol || !(handlers instanceof Map))
    throw new TypeError("enforce takes an McpServer or a Server of the MCP SDK.");
  if (Object.hasOwn(handlers, "get")) throw new TypeError("enforce was called on this server already.");

  const recordOf = (tool: unknown) => getOwn(mcpServer?._registeredTools, String(tool));
  const vendorOf = (tool: string) => recordOf(tool)?.inputSchema?.["~standard"]?.vendor;
  const enforcer = new Enforcer({
    ...options,
    policy,
    // "mcp" is the SDK's wrapper for plain JSON Schema, which fills nothing.
    fillsOwnDefaults: (tool) => recordOf(tool)?.inputSchema !== undefined && vendorOf(tool) !== "mcp",
    warn: (problem) => console.error(`argproof: ${problem}`),
  });
  const published = new WeakSet<object>();
  /** A tool of `defineTool` or `defineInput` has a policy of its own, and the same check. */
  const checksItself = ({ name, _meta }: AdvertisedTool) =>
    (isObject(_meta?.[POLICY_META]) && !published.has(_meta[POLICY_META])) || vendorOf(name) === VENDOR;
  /** McpServer turns down a tool that it lacks or has disabled, in its own words. */
  const needsNoCheck = (unlisted: unknown) =>
    mcpServer ? recordOf(unlisted)?.enabled !== true : auditHook()?.isCanary(unlisted);
  const handlerOf = (method: string): Handler | undefined =>
    Map.prototype.get.call(handlers, method) ?? protocol.fallbackRequestHandler;

  function asEnforced(tool: AdvertisedTool): AdvertisedTool {
    const checker = checksItself(tool) ? undefined : enforcer.checkerOf(tool.name);
    if (checker === undefined) return tool;
    published.add(checker.policy);
    return {
      ...tool,
      inputSchema: checker.listSchema(),
      _meta: { ...tool._meta, [POLICY_META]: checker.policy },
    };
  }

  const listing =
    (list: Handler): Handler =>
    async (request, sdkContext) => {
      const learn = enforcer.expectPage();
      const page = (await list(request, sdkContext)) as { tools?: AdvertisedTool[] };
      learn(page);
      return { ...page, tools: page.tools?.map(asEnforced) };
    };

  function decide(params: CallParams, sdkContext: unknown): Decision {
    const listed = enforcer.listed(params.name);
    if (listed ? checksItself(listed) : needsNoCheck(params.name))
      return { passes: true, arguments: params.arguments };
    return enforcer.decide(params, auditHook()?.currentCall(sdkContext));
  }

  function decideAfterListing(params: CallParams, sdkContext: unknown): Promise<Decision> {
    const listPage = async (cursor?: string) => {
      const handler = handlerOf("tools/list");
      if (handler === undefined) throw new Error("it has no tools/list handler");
      const request = {
        id: "argproof-enforce",
        method: "tools/list",
        params: cursor === undefined ? {} : { cursor },
      };
      return handler(request, sdkContext);
    };
    return enforcer
      .relist(listPage, () => decide(params, sdkContext))
      .catch((error) => enforcer.listingFailed(params, error));
  }

  const checking =
    (call: Handler): Handler =>
    (request, sdkContext) => {
      const { params = {} } = request;
      const pending = (enforcer.knows(params.name) ? decide : decideAfterListing)(params, sdkContext);
      return whenReady(pending, (decision) => {
        if (!decision.passes) {
          if (decision.asError) throw Object.assign(new Error(decision.text), { code: INVALID_PARAMS });
          return errorResult(decision.text);
        }
        const isAsSent = decision.arguments === params.arguments;
        const passed = isAsSent
          ? request
          : { ...request, params: { ...params, arguments: decision.arguments } };
        return call(passed, sdkContext);
      });
    };

  // The SDK looks a handler up for each request, so this covers one that is set or replaced later.
  handlers.get = (method) => {
    const wrap = method === "tools/call" ? checking : method === "tools/list" ? listing : undefined;
    const handler = wrap && handlerOf(method);
    return handler ? wrap(handler) : Map.prototype.get.call(handlers, method);
  };
  auditHook()?.trustLookup(handlers.get);
  onListChanged(protocol, mcpServer, () => enforcer.forget());
}

function onListChanged(protocol: Protocol, mcpServer: McpServer | undefined, listener: () => void): void {
  const notify = protocol.notification.bind(protocol);
  protocol.notification = (notification, options) => {
    if (notification.method === "notifications/tools/list_changed") listener();
    return notify(notification, options);
  };
  if (mcpServer === undefined) return;
  // It sends no notification between two connections.
  const announce = mcpServer.sendToolListChanged.bind(mcpServer);
  mcpServer.sendToolListChanged = () => {
    listener();
    return announce();
  };
}
