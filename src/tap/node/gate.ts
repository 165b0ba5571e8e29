// Every SDK keeps its request handlers in a Map keyed by method, so that is where the tap steps in.
import { CANARY_PREFIX } from "../events.js";
import { calls, channel, errorResult, idIn, isDryRun, lastEntered, mode } from "./channel.js";
import { adoptDispatcher, type Dispatcher, dispatchers, whyNotIntercepted } from "./dispatchers.js";
import { callSites } from "./frames.js";
import type { Framework } from "./framework.js";
import { findFramework } from "./owner.js";
import type { HandlerMap, RpcRequest } from "./sdk.js";
import { describeLibraries } from "./versions.js";

type RequestHandler = (request: RpcRequest, context: unknown) => unknown;

export function installGate(): void {
  const set = Map.prototype.set;
  Map.prototype.set = {
    set(this: HandlerMap, key: unknown, value: unknown) {
      if (typeof value !== "function") return set.call(this, key, value);
      if (key === "tools/call") return set.call(this, key, gateCalls(this, value as RequestHandler));
      return set.call(this, key, key === "tools/list" ? proveListings(this, value as RequestHandler) : value);
    },
  }.set;
}

function gateCalls(handlers: HandlerMap, dispatch: RequestHandler): RequestHandler {
  const sites = callSites();
  const earlier = dispatchers.get(handlers);
  const dispatcher: Dispatcher = {
    isReplacement: earlier?.framework !== undefined || earlier?.isReplacement,
    files: sites.flatMap((site) => site.getFileName() ?? []),
  };
  dispatchers.set(handlers, dispatcher);
  const framework = findFramework(sites.map((site) => site.getFunctionName()));
  if (framework?.protocol._requestHandlers === handlers) adoptDispatcher(framework);

  return (request, context) => {
    const { id } = request;
    const tool = String(request.params?.name);
    const needsNoTracking = mode !== "sandbox" && dispatcher.framework?.passesContext && idIn(context) === id;
    const run = () =>
      needsNoTracking ? dispatch(request, context) : calls.run(id, dispatch, request, context);
    if (isDryRun && dispatcher.framework && tool.startsWith(CANARY_PREFIX))
      return tryCanary(dispatcher.framework, tool, id, run);
    const notIntercepted = whyNotIntercepted(dispatcher, tool);
    if (isDryRun && notIntercepted) {
      channel.emit({ type: "blocked", id, notIntercepted });
      return Promise.resolve(errorResult("this call can't be intercepted, so it was not passed on"));
    }
    if (!isDryRun && !notIntercepted) channel.emit({ type: "dispatched", id });
    return run();
  };
}

/** Tests the interception: a throw-away tool is called through the real dispatcher, and must not run. */
async function tryCanary(
  framework: Framework,
  name: string,
  id: RpcRequest["id"],
  run: () => unknown,
): Promise<unknown> {
  let reachedTap = framework.addCanary === undefined;
  let ran = false;
  const remove = framework.addCanary?.(name, () => {
    ran = true;
    return { content: [] };
  });
  try {
    const result = remove ? await run() : errorResult("dry run");
    reachedTap ||= lastEntered() === id;
    return result;
  } finally {
    remove?.();
    channel.emit({ type: "canary", id, intercepted: reachedTap && !ran });
  }
}

function proveListings(handlers: HandlerMap, list: RequestHandler): RequestHandler {
  return async (request, context) => {
    const result = await list(request, context);
    const listed = (result as { tools?: { name?: unknown }[] } | undefined)?.tools;
    const dispatcher = dispatchers.get(handlers);
    const tools = (Array.isArray(listed) ? listed : []).map((tool) => {
      const name = String(tool?.name);
      const described = dispatcher?.framework?.describe(name) ?? {
        stack: { framework: "low-level" as const },
      };
      return { name, notIntercepted: whyNotIntercepted(dispatcher, name), ...described };
    });
    channel.emit({
      type: "proof",
      id: request.id,
      ...describeLibraries(dispatcher?.files ?? [], tools),
      tools: tools.map(({ name, notIntercepted, stack }) => ({ name, notIntercepted, stack })),
    });
    return result;
  };
}
