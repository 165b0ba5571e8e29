// Every SDK keeps its request handlers in a Map keyed by method, so that is where the tap steps in.

import { attempt, whenSettled } from "../../common/attempt.js";
import { CANARY_PREFIX } from "../events.js";
import { Reads } from "../reads/reads.js";
import { calls, channel, errorResult, idIn, isIntercepted, lastEntered, mode, running } from "./channel.js";
import {
  adoptDispatcher,
  adoptOwnHandler,
  type Dispatcher,
  dispatchers,
  whyNotIntercepted,
} from "./dispatchers.js";
import type { Framework } from "./framework.js";
import { callSites, readFrames } from "./inspector.js";
import { proveListings } from "./listing.js";
import { framesOfLastRequest } from "./own-frames.js";
import { findFramework } from "./owner.js";
import type { HandlerMap, RequestHandler, RpcRequest } from "./sdk.js";

export function installGate(): void {
  const set = Map.prototype.set;
  const sdkMaps = new WeakSet<HandlerMap>();
  Map.prototype.set = {
    set(this: HandlerMap, key: unknown, value: unknown) {
      if (typeof value !== "function") return set.call(this, key, value);
      if (key === "ping" && this.size === 0 && attempt(isInSdkConstructor)) sdkMaps.add(this);
      const wrap = key === "tools/call" ? gateCalls : key === "tools/list" ? proveListings : undefined;
      return set.call(this, key, wrap && sdkMaps.has(this) ? wrap(this, value as RequestHandler) : value);
    },
  }.set;
}

/** An SDK's map gets `ping` first, from `setRequestHandler` as its constructor calls it. Other maps are left alone. */
function isInSdkConstructor(): boolean {
  const [caller, ...outer] = callSites();
  return (
    /\bsetRequestHandler$/.test(caller?.getFunctionName() ?? "") && outer.some((site) => site.isConstructor())
  );
}

function gateCalls(handlers: HandlerMap, dispatch: RequestHandler): RequestHandler {
  const earlier = dispatchers.get(handlers);
  const dispatcher: Dispatcher = {
    isReplacement: earlier?.framework !== undefined || earlier?.isReplacement,
    files: [],
  };
  dispatchers.set(handlers, dispatcher);
  attempt(() => {
    const sites = callSites();
    dispatcher.files = sites.flatMap((site) => site.getFileName() ?? []);
    const framework = findFramework(sites.map((site) => site.getFunctionName()));
    if (framework?.protocol._requestHandlers === handlers) adoptDispatcher(framework);
    else if (mode === "sandbox") adoptOwnHandler(handlers, readFrames("setRequestHandler"));
  });

  return (request, context) => {
    const { id } = request;
    const { framework } = dispatcher;
    const name = request.params?.name;
    const tool = typeof name === "string" ? name : "";
    const intercepts = isIntercepted(id);
    // Following a call is slow, and is needed only for its actions or where its handler isn't told its id.
    const mayAct = mode === "sandbox" && !intercepts;
    const isFollowed =
      mayAct || !framework?.passesContext || idIn(context) !== id || calls.getStore() !== undefined;
    const run = () => (isFollowed ? calls.run(id, dispatch, request, context) : dispatch(request, context));
    if (intercepts && framework && tool.startsWith(CANARY_PREFIX)) return tryCanary(framework, tool, id, run);
    const notIntercepted = whyNotIntercepted(dispatcher, tool);
    if (intercepts && notIntercepted) {
      channel.emit({ type: "blocked", id, notIntercepted });
      return Promise.resolve(errorResult("this call can't be intercepted, so it was not passed on"));
    }
    // In the sandbox, the intercepted call has shown already whether the handler is reached.
    if (mode === "live" && !notIntercepted) channel.emit({ type: "dispatched", id });
    if (!mayAct) return run();
    const reads = new Reads({
      id,
      tool,
      beginsAtHandler: notIntercepted === undefined,
      dispatcher: attempt(() =>
        framework || dispatcher.checkMessagePath?.() ? undefined : dispatcher.ownHandler,
      ),
      sdkFile: dispatcher.files[0],
    });
    return runInSandbox(reads, run);
  };
}

function runInSandbox(reads: Reads, run: () => unknown): unknown {
  const finish = () => {
    running.delete(reads.call.id);
    framesOfLastRequest.delete(reads.call.id);
    const event = reads.finish();
    if (event) channel.emit(event);
  };
  running.set(reads.call.id, reads);
  return whenSettled(run, finish, finish);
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
