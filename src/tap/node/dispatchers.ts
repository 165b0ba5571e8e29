import { attempt } from "../../common/attempt.js";
import type { NotIntercepted } from "../events.js";
import type { Framework } from "./framework.js";
import { watchMessagePath } from "./message-path.js";
import type { HandlerMap, Protocol } from "./sdk.js";

/** What is known of the `tools/call` handler in one server's map of handlers. */
export interface Dispatcher {
  framework?: Framework;
  /** The function that the user gave to a low-level server. Known in the sandbox only. */
  ownHandler?: unknown;
  /** Says what user code sees a call before the dispatcher does. */
  checkMessagePath?(): NotIntercepted | undefined;
  /** It took the place of a framework's dispatcher. */
  isReplacement?: boolean;
  /** The files of the code that registered it, nearest first. */
  files: string[];
}

export const dispatchers = new WeakMap<HandlerMap, Dispatcher>();

/** Notes that the dispatcher just registered on the framework's server is the framework's own. */
export function adoptDispatcher(framework: Framework): void {
  const dispatcher = dispatchers.get(framework.protocol._requestHandlers);
  if (dispatcher)
    Object.assign(dispatcher, { framework, checkMessagePath: watchMessagePath(framework.protocol) });
}

/** Notes the function that the user is registering. `registrations` are the frames of `setRequestHandler`. */
export function adoptOwnHandler(
  handlers: HandlerMap,
  registrations: { self: object; args: unknown[] }[],
): void {
  const outermost = registrations.findLast(({ self }) => (self as Protocol)?._requestHandlers === handlers);
  const dispatcher = dispatchers.get(handlers);
  if (!dispatcher || outermost?.args.length !== 2) return;
  dispatcher.checkMessagePath = watchMessagePath(outermost.self as Protocol);
  dispatcher.ownHandler = outermost.args[1];
}

export function whyNotIntercepted(
  dispatcher: Dispatcher | undefined,
  tool: string,
): NotIntercepted | undefined {
  if (!dispatcher?.framework) return dispatcher?.isReplacement ? "dispatcher-replaced" : "own-dispatcher";
  const { checkMessagePath, framework } = dispatcher;
  const checked = attempt(() => ({ reason: checkMessagePath?.() ?? framework.intercept(tool) }));
  // A check that fails has met a server that is not built as the SDK builds it.
  return checked ? checked.reason : "method-overridden";
}
